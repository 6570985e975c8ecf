title: Coolant leak
description: >
  A CDU springs a leak. It is detected within seconds, but the level falls until the pumps stop, and the GPUs
  that it cools overheat.
for: 40 min
random_faults: false
events:
  - {at: 1 min, leak: {kind: cdu, count: 1}, rate: 6 L/min, for: 29 min}
