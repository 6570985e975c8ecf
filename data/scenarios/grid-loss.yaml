title: Grid loss
description: >
  The grid fails for half an hour. Batteries ride through while the generators start, and GPUs are capped
  if the two together fall short.
for: 50 min
random_faults: false
needs: [{kind: battery}, {kind: generator}]
events:
  - {at: 2 min, fail: {kind: grid}, for: 30 min, note: The utility supply is lost}
