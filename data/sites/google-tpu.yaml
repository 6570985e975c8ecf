title: Google TPU v7 pod
note: >-
  A reconstruction from public figures of one liquid-cooled pod: 9,216 chips in 144 racks. Each rack is a 4×4×4 cube,
  whose faces optical circuit switches join into a torus. The trays, the switches' number and the plant are assumed.

# An unmarked figure is assumed.
utc_offset: -6 h
mean_temperature: 11 °C
seasonal_swing: 14 K
design_dry_bulb: 34 °C
design_wet_bulb: 25 °C
margin: 8 m

types:
  air-rack: {like: air-rack, runtime: 90 s}

  # A tray is 2×2×1 chips. The cube's 96 outer links are shared evenly among its trays.
  tpu-tray:
    kind: server
    title: TPU tray
    height: 2 U
    idle_power: 400 W
    peak_power: 800 W
    liquid_share: 85 %
    contains:
      - {type: tpu-v7, count: 4}
      - {name: ici, type: nvlink, title: Copper inter-chip link, speed: 800 Gb/s, lanes: 2, count: 3}
      - {name: optical, type: 800g-dr, title: Optical inter-chip link, count: 6}

  cube:
    like: air-rack
    title: Cube of 64 TPUs
    rating: 80 kW
    contains:
      - {type: tpu-tray, count: 16, u: 7}
    fabric:
      - {links: server-*/ici-*, topology: mesh, size: [2, 2, 4]}

  cube-row:
    like: rack-row
    title: Row of cubes
    change:
      rack: {type: cube, count: 16}
      busway-a: {title: "2,000 A busway", current: 2000 A}
      busway-b: {title: "2,000 A busway", current: 2000 A}
    contains:
      - {type: deschutes, west_of: rack}
    power:
      - {from: busway-*, to: cdu, mode: all}
    coolant:
      - {from: cdu, to: rack-*}

  # Mirrors steer the light, so it needs no optics and little power.
  switch-rack:
    like: air-rack
    title: Optical switch rack
    contains:
      - {type: switch, title: Optical circuit switch, ports: 288, typical_power: 110 W, latency: 0 s, height: 8 U,
         count: 4, u: 3, every: 10}

contains:
  - name: plant
    type: liquid-block
    change:
      building/hall/row: {type: cube-row, count: 9, columns: 3, spacing: [2 m, 3 m]}
      building/service/network: {count: 2}
      building/service/network/rack: {count: 6}
      building/service/storage: {count: 1}
      building/service/storage/rack: {count: 6}
      power/transformer: {count: 7, spacing: [3 m, 0 m]}
      power/feeder: {rating: 15 MW}
      cooling: {type: tower-plant}
      cooling/transformer: {count: 2}
      cooling/tower: {count: 4, capacity: 5 MW}
  - {name: street, type: road, along: plant, count: 2, overhang: 4.5 m}
  - {name: avenue, type: road, across: plant, count: 2, overhang: 4.5 m}
  - {name: substation, type: small-substation, change: {grid: {rating: 15 MW}, transformer: {rating: 20 MVA}},
     turn: 90, east_of: avenue, align: south}
  - {name: generators, type: generator-yard, change: {generator: {count: 5}}, turn: 90, north_of: substation, gap: 4 m,
     align: west}
  - {name: office, type: office, turn: 90, west_of: avenue, align: south}
  - {name: tank, type: water-tank, north_of: office, gap: 12 m}

power:
  - {from: generators/generator-*, to: substation/bus}
  - {from: substation/bus, to: [plant/power/feeder, plant/cooling/transformer-*]}

coolant:
  - {from: tank, to: plant/cooling/loop}

fabric:
  - {links: plant/building/hall/row-*/rack-*/server-*/optical-*, to: plant/building/service/network-*/rack-*/switch-*}
