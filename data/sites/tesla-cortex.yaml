title: Tesla Cortex
note: >-
  A reconstruction from public figures of the cluster in the extension of Tesla's Austin factory: about 50,000
  liquid-cooled H100s in rows of 16 racks, with fan towers and four water tanks. The racks, the Ethernet fabric, the
  Megapacks and the layout are assumed, and only the end of the factory is drawn.

# An unmarked figure is assumed.
utc_offset: -6 h
mean_temperature: 21 °C
seasonal_swing: 9 K
design_dry_bulb: 38 °C
design_wet_bulb: 26 °C
fabric_efficiency: 85 %
margin: 10 m

contains:
  - name: plant
    type: liquid-block
    title: Factory extension
    swap: {sn5600: ethernet-400g}
    change:
      building/hall: {type: rack-cdu-hall}
      building/hall/row: {count: 49, columns: 7, spacing: [1.5 m, 3 m]}
      building/hall/row/rack: {count: 16 (reported)}
      building/hall/row/rack/server: {count: 8 (reported)}
      building/hall/row/network/leaf: {count: 16}
      building/hall/row/network/leaf/up: {count: 64, lanes: 1}
      power/transformer: {count: 26, columns: 13, spacing: [4 m, 1.8 m]}
      power/feeder: {rating: 80 MW}
      cooling: {type: tower-plant}
      cooling/loop: {width: 30 m}
      cooling/transformer: {count: 5}
      cooling/chiller: {count: 9, spacing: [3 m, 0 m]}
      cooling/tower: {title: Fan tower, count: 6, capacity: 14 MW, width: 13 m, depth: 13 m, height: 14 m}
  - {name: factory, type: building, title: Vehicle factory, width: 90 m, height: 18 m, west_of: plant, gap: 0 m,
     align: stretch}
  - {name: street, type: road, along: [factory, plant], count: 2, overhang: 4.5 m}
  - {name: avenue, type: road, across: [factory, plant], count: 2, overhang: 4.5 m}
  - {name: tanks, type: yard, title: Water tanks, east_of: avenue, align: north,
     contains: [{type: water-tank, count: 4 (reported), columns: 2, spacing: [4 m, 4 m]}]}
  - {name: substation, type: substation, change: {grid: {rating: 130 MW (reported)}}, turn: 90, east_of: avenue,
     align: south}
  - {name: megapacks, type: megapack-yard, change: {megapack: {count: 24}}, south_of: street, align: east}
  - {name: car-park, type: car-park, width: 120 m, south_of: street, align: west}

power:
  - {from: megapacks/megapack-*, to: substation/bus}
  - {from: substation/bus, to: [plant/power/feeder, plant/cooling/transformer-*]}

coolant:
  - {from: tanks/tank-*, to: plant/cooling/loop}

fabric:
  - {links: plant/building/hall/row-*/network/leaf-*/up-*, to: plant/building/service/network-*/rack-*/switch}

aliases:
  - {for: plant/building/hall/row-*/rack-*/server-*, hostname: "node-####", first: 0}
