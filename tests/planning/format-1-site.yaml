# Format version 1, which every later version must open. It is never written again.
title: First site
types:
  my-rack: {like: air-gpu-rack, rating: 45 kW}
contains:
  - name: hall
    type: hall
    width: 20 m
    depth: 12 m
    contains:
      - {type: rack-row, change: {rack: {type: my-rack, count: 4}}, at: [3 m, 3 m]}
  - {type: grid, rating: 400 kW, south_of: hall}
power:
  - {from: grid, to: hall/row/busway-*}
aliases:
  - {for: hall/row/rack-*/server-*, hostname: "gpu##"}
