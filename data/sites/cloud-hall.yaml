title: GPU cloud hall
note: >-
  A reconstruction of the kind of hall that CoreWeave, OCI, Crusoe and Nebius run, and of none in particular: 16,384
  liquid-cooled B200s, H200s and H100s on 30 MW, let to four tenants. Every figure of the hall is assumed.

utc_offset: -6 h
mean_temperature: 19 °C
design_dry_bulb: 38 °C
design_wet_bulb: 25 °C
margin: 10 m

types:
  h100-row:
    like: cold-plate-row
    title: Row of H100 racks
    change:
      network/leaf: {type: qm9700, count: 16}
      network/leaf/up: {count: 32, lanes: 1}
  h200-row: {like: h100-row, title: Row of H200 racks, change: {rack/server: {type: hgx-h200}}}
  b200-row: {like: h100-row, title: Row of B200 racks, change: {rack: {rating: 110 kW}, rack/server: {type: hgx-b200}}}

  # Each of the eight rails is a two-tier fabric of its own.
  switch-rack: {like: air-rack, title: Spine rack, contains: [{name: spine, type: qm9700, count: 16, u: 3, every: 2}]}

  let-hall:
    kind: hall
    title: Data hall
    height: 7 m
    contains:
      - {type: b200-row, count: 16, first: 01, columns: 8, spacing: [1.5 m, 2.4 m], alternate: true,
         tags: {tenant: model-lab}}
      - {type: h200-row, count: 8, first: 17, spacing: [1.5 m, 0 m], north_of: row, gap: 4 m,
         tags: {tenant: inference-service}}
      - {type: h100-row, count: 4, first: 25, spacing: [1.5 m, 0 m], north_of: row, gap: 2.4 m, turn: 180, align: west,
         tags: {tenant: university}}
      - {type: h100-row, count: 4, first: 29, spacing: [1.5 m, 0 m], gap: 1.5 m, turn: 180, tags: {tenant: on-demand}}
      - {type: fibre-tray, along: row, offset: 0.95 m}
      - {name: cross-tray, type: fibre-tray, across: row, count: 3, overhang: 0.6 m, z: 3.3 m}
      - {name: main, type: coolant-main, along: row, offset: 1.3 m, z: -0.6 m}
    coolant:
      - {from: main-*, to: row-*/rack-*/cdu}
      - {from: main-*, to: row-*/rack-*/door}

contains:
  - name: plant
    type: protected-block
    change:
      building/hall: {type: let-hall}
      building/service/network: {count: 2}
      building/service/network/rack: {count: 8}
      building/service/storage/rack: {count: 8}
      power/transformer: {count: 13}
      power/ups: {count: 13}
      cooling/transformer: {count: 4}
      cooling/chiller: {count: 14, spacing: [2.2 m, 0 m]}
    coolant:
      - {from: cooling/loop, to: building/hall/main-*}
  - {name: street, type: road, along: plant, count: 2, overhang: 4.5 m}
  - {name: avenue, type: road, across: plant, count: 2, overhang: 4.5 m}
  - {name: substation, type: small-substation, change: {grid: {rating: 30 MW}}, south_of: street, align: west}
  - {name: generators, type: generator-yard, change: {generator: {count: 11}}, south_of: street, align: east}
  - {name: office, type: office, turn: 90, west_of: avenue, align: north}
  - {name: car-park, type: car-park, width: 18 m, south_of: office, align: east}

power:
  - {from: generators/generator-*, to: substation/bus}
  - {from: substation/bus, to: [plant/power/feeder, plant/cooling/transformer-*]}

fabric:
  - {links: plant/building/hall/row-*/network/leaf-*/up-*, to: plant/building/service/network-*/rack-*/spine-*}

aliases:
  - {for: plant/building/hall/row-*/rack-*/server-*, hostname: "node-####", first: 0}
