title: Chiller loss in a heat wave
description: >
  On a 43 °C afternoon, most chillers of the loop that cools the first GPUs fail for 150 minutes. The
  loop warms, the air follows, and servers shut down until the heat is down to what the rest can take.
start: 2025-07-24T19:00:00Z
for: 4 h
step: 10 s
random_faults: false
figures:
  site: {utc_offset: -6 h, mean_temperature: 38 °C, daily_swing: 5 K, seasonal_swing: 0 K, wet_bulb_depression: 13 K}
events:
  - {at: 5 min, fail: {kind: chiller, supplying: {kind: gpu, count: 1}, share: 80 %}, for: 150 min}
