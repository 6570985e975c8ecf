title: Azure A100 machine for OpenAI
note: >-
  A reconstruction from public figures of the cluster of about 25,000 A100s that is reported to have trained GPT-4. Its
  three air-cooled halls, its InfiniBand and its plant are assumed.

# An unmarked figure is assumed.
utc_offset: -6 h
mean_temperature: 11 °C
seasonal_swing: 14 K
design_dry_bulb: 34 °C
design_wet_bulb: 25 °C
margin: 10 m

contains:
  - name: plant
    type: protected-block
    swap: {modular-switch: hdr-director}
    change:
      building/hall: {count: 3}
      building/hall/row: {type: hdr-row, count: 26, columns: 2}
      building/service/network/rack: {count: 8}
      building/service/storage: {count: 4}
      building/service/storage/rack: {count: 8}
      power: {count: 3}
      power/transformer: {count: 5}
      power/ups: {count: 5}
      power/feeder: {rating: 12 MW}
      cooling: {type: tower-plant}
      cooling/chiller: {count: 5}
      cooling/tower: {count: 5}
  - {name: street, type: road, along: plant, count: 2, overhang: 4.5 m}
  - {name: avenue, type: road, across: plant, count: 2, overhang: 4.5 m}
  - {name: substation, type: small-substation, change: {grid: {rating: 35 MW}}, turn: 90, east_of: avenue, align: south}
  - {name: generators, type: generator-yard, change: {generator: {count: 11}}, turn: 90, north_of: substation,
     gap: 4 m, align: west}
  - {name: office, type: office, turn: 90, west_of: avenue, align: south}
  - {name: car-park, type: car-park, width: 18 m, north_of: office, align: east}

power:
  - {from: generators/generator-*, to: substation/bus}
  - {from: substation/bus, to: [plant/power-*/feeder, plant/cooling/transformer-*]}

fabric:
  - {links: plant/building/hall-*/row-*/network/leaf-*/up-*, to: plant/building/service/network-*/rack-*/switch}

aliases:
  - {for: plant/building/hall-*/row-*/rack-*/server-*, hostname: "node-####", first: 0}
