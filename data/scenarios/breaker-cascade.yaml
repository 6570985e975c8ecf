title: Breaker cascade
description: >
  Capping is off, and the transformers that feed the first GPUs have only a little margin. One fails, its load
  moves to its neighbours, and their relays trip in turn.
for: 15 min
random_faults: false
figures:
  site: {capping: "off"}
  transformer: {pickup: 105 %}
events:
  - {at: 30 s, limit: {kind: transformer, feeding: {kind: busway}}, to: 110 %, note: Derated by the heat}
  - {at: 1 min, fail: {kind: transformer, feeding: {kind: busway}, count: 1}}
