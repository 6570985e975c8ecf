title: Slow storage
description: Storage falls to a fifth of its speed. Checkpoints take five times as long, while the GPUs wait.
for: 40 min
random_faults: false
jobs:
  - {checkpoint_interval: 5 min}
events:
  - {at: 8 min, derate: {kind: server, role: storage}, to: 20 %, for: 20 min}
