title: One CDU pump, then both
description: >
  A CDU loses a pump, and the other keeps full flow. When that fails too, its GPUs throttle and shut down,
  and the job restarts on spares.
for: 25 min
random_faults: false
events:
  - {at: 1 min, fail: {kind: pump, under: {kind: cdu, with: pump, count: 1}, count: 1}, for: 14 min}
  - {at: 3 min, fail: {kind: pump, under: {kind: cdu, with: pump, count: 1}, skip: 1}, for: 12 min}
