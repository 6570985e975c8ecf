title: A shared cluster
description: Inference follows the day on a quarter of the site, and a queue of training jobs fills most of the rest.
for: 1 d
step: 1 min
jobs:
  - {kind: inference, share: 25 %}
queue: {utilisation: 65 %, for: 3 h, tenants: [research, product, safety]}
