title: Curtailment with capping
description: >
  The utility cuts the site to 70 % of its load for 20 minutes, with batteries and generators held back.
  Capping slows the GPUs to fit, and the job carries on.
for: 30 min
random_faults: false
figures:
  battery: {reserve: 100 %}
  generator: {duty: never}
events:
  - {at: 3 min, limit: {kind: grid}, to: 70 %, for: 20 min, note: Curtailed by the utility}
