title: Rolling firmware update
description: >
  A tenth of the GPU servers go down every half hour, for a quarter of an hour. The job saves its work first and
  restarts on the rest, so that it loses time but no work.
for: 330 min
step: 10 s
random_faults: false
events:
  - {at: 5 min, service: {kind: server, with: gpu}, batch: 10 %, every: 30 min, for: 15 min, note: Firmware update}
