title: Power swings, smoothed by batteries
description: >
  Every iteration and checkpoint swings the load. Compare site.facility_power with site.grid_power: the
  batteries make up the difference, and hold the grid to its ramp limit.
for: 2 min
step: 100 ms
random_faults: false
needs: {kind: battery}
jobs:
  - {checkpoint_interval: 45 s, checkpoint_time: 20 s}
