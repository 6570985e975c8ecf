title: Meta Research SuperCluster
note: >-
  A reconstruction from public figures of Meta's RSC at its full 2,000 DGX A100 servers, on two tiers of 200G InfiniBand
  without blocking. The building, its air cooling and two servers to a rack are assumed.

# An unmarked figure is assumed.
utc_offset: -5 h
mean_temperature: 15 °C
design_dry_bulb: 35 °C
design_wet_bulb: 25 °C
margin: 10 m

contains:
  - name: plant
    type: protected-block
    swap: {modular-switch: hdr-director}
    change:
      building/hall: {count: 2, columns: 1}
      building/hall/row: {type: hdr-row, count: 25, columns: 5, spacing: [1.5 m, 2.4 m]}
      building/hall/row/rack: {count: 20, rating: 15 kW}
      building/hall/row/rack/server: {count: 2, u: 8, every: 16}
      building/service/network: {count: 2}
      building/service/network/rack: {count: 10}
      building/service/storage: {count: 6}
      building/service/storage/rack: {count: 10}
      power/transformer: {count: 9}
      power/ups: {count: 9}
      power/feeder: {rating: 22 MW}
      cooling/chiller: {count: 9, spacing: [4 m, 2 m]}
  - {name: street, type: road, along: plant, count: 2, overhang: 4.5 m}
  - {name: avenue, type: road, across: plant, count: 2, overhang: 4.5 m}
  - {name: substation, type: small-substation, change: {grid: {rating: 22 MW}, transformer: {rating: 25 MVA}},
     turn: 270, west_of: avenue, align: south}
  - {name: generators, type: generator-yard, turn: 90, north_of: substation, gap: 4 m, align: east}
  - {name: office, type: office, turn: 270, east_of: avenue, align: south}
  - {name: car-park, type: car-park, width: 18 m, north_of: office, align: west}

power:
  - {from: generators/generator-*, to: substation/bus}
  - {from: substation/bus, to: [plant/power/feeder, plant/cooling/transformer-*]}

# Each of the 800 leaves has one cable to each of the 20 spines.
fabric:
  - {links: plant/building/hall-*/row-*/network/leaf-*/up-*, to: plant/building/service/network-*/rack-*/switch}

aliases:
  - {for: plant/building/hall-*/row-*/rack-*/server-*, hostname: "node-####", first: 0}
