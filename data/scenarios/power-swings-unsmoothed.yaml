title: Power swings without batteries
description: The same job with the batteries idle, so that every swing reaches the grid.
for: 2 min
step: 100 ms
random_faults: false
figures:
  site: {smoothing: "off"}
jobs:
  - {checkpoint_interval: 45 s, checkpoint_time: 20 s}
