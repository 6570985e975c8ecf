# A Rhodes plan. Once you change it by hand, the planner builds on it and no longer rewrites it.
base: format-1-site.yaml
title: First plan
stale_edits: skip
swap:
  h100: h200
edits:
  - {copy: hall/row/rack-4, as: hall/row/rack-5, by: [0.6 m, 0 m]}
  - {remove: hall/row/rack-1/server-4}
  - {add: hall/column-1, type: column, at: [15 m, 6 m]}
  - {tag: hall/row/rack-5, from: 2027-06-01, tenant: acme}
