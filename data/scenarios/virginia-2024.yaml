title: Virginia, 2024 (reconstruction)
description: >
  A failed arrester on a 230 kV line gives six dips in 82 seconds. The site counts three in a minute and latches
  onto its own batteries and generators, so the grid loses the whole load until it is reconnected by hand.
reconstruction: true
start: 2024-07-10T22:59:00Z
for: 40 min
random_faults: false
needs: [{kind: battery}, {kind: switchgear}]
figures:
  site: {utc_offset: -4 h}
  switchgear: {dips_to_latch: 3, dip_window: 60 s}
events:
  - {at: 60 s, sag: {kind: grid}, to: 25 %, for: 42 ms, note: An arrester fails and the line recloses onto the fault}
  - {at: 60.5 s, sag: {kind: grid}, to: 30 %, for: 66 ms}
  - {at: 75.9 s, sag: {kind: grid}, to: 35 %, for: 58 ms}
  - {at: 81.3 s, sag: {kind: grid}, to: 40 %, for: 50 ms}
  - {at: 136.2 s, sag: {kind: grid}, to: 30 %, for: 66 ms}
  - {at: 141.7 s, sag: {kind: grid}, to: 35 %, for: 59 ms}
  - {at: 30 min, restore: {kind: switchgear}, note: Reconnected by hand}
