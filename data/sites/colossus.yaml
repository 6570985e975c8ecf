title: Colossus
note: A reconstruction from public figures of xAI's first Memphis cluster, with 100,352 liquid-cooled H100s. The layout is assumed, and the 208 Megapacks are the count reported for the later site.

# Its halls, racks and plant are in data/catalogue/colossus.yaml. An unmarked figure is assumed.
utc_offset: -6 h

contains:
  - {type: colossus-hall, count: 4 (reported), turn: 90, spacing: [0.4 m, 0 m]}
  - {name: core, type: colossus-core, depth: 53.6 m, east_of: hall, gap: 0.4 m}
  - {name: power, type: colossus-hall-power, count: 4, spacing: [2.3 m, 0 m], south_of: hall, gap: 1.5 m}
  - {name: core-power, type: yard, title: Core transformers, margin: 1.2 m, south_of: core, gap: 1.5 m, contains: [{type: hall-transformer, count: 2}]}
  - {name: cooling, type: colossus-chiller-plant, count: 4, spacing: [1.8 m, 0 m], north_of: hall, gap: 2 m}
  - {name: street, type: road, along: [hall, core, power, cooling], count: 2, overhang: 7 m}
  - {name: avenue, type: road, across: [hall, core, power, cooling], count: 2, overhang: 7 m}
  - {name: substation, type: substation-150mw, west_of: avenue, gap: 4 m, align: south}
  - name: generators
    type: yard
    title: Gas generators
    north_of: substation
    gap: 5 m
    align: east
    contains: [{type: gas-engine, count: 14 (reported), columns: 2, spacing: [5 m, 4.5 m]}]
  - name: megapacks
    type: yard
    title: Megapacks
    shape: fenced
    south_of: street
    gap: 3 m
    contains: [{name: megapack, type: megapack, count: 208 (assumed), columns: 16, spacing: [1.2 m, 1.6 m]}]
  - {name: car-park, type: yard, title: Car park, shape: parking, width: 32 m, depth: 50 m, east_of: avenue, gap: 0 m, align: south}

power:
  - {from: [megapacks/megapack-*, generators/generator-*], to: substation/bus}
  - {from: substation/bus, to: [power-*/feeder, cooling-*/transformer-*, core-power/transformer-*]}
  # Each array takes its B feed from the transformer after the one that gives its A feed.
  - {from: "power-1/transformer-{1..14}", to: hall-1/array-*/busway-a}
  - {from: "power-1/transformer-{1..14}", to: hall-1/array-*/busway-b, rotate: 1}
  - {from: "power-2/transformer-{1..14}", to: hall-2/array-*/busway-a}
  - {from: "power-2/transformer-{1..14}", to: hall-2/array-*/busway-b, rotate: 1}
  - {from: "power-3/transformer-{1..14}", to: hall-3/array-*/busway-a}
  - {from: "power-3/transformer-{1..14}", to: hall-3/array-*/busway-b, rotate: 1}
  - {from: "power-4/transformer-{1..14}", to: hall-4/array-*/busway-a}
  - {from: "power-4/transformer-{1..14}", to: hall-4/array-*/busway-b, rotate: 1}
  - {from: power-*/transformer-15, to: hall-*/network-*/busway-a}
  - {from: power-*/transformer-16, to: hall-*/network-*/busway-b}
  - {from: power-*/transformer-15, to: hall-*/storage-*/busway-a}
  - {from: power-*/transformer-16, to: hall-*/storage-*/busway-b}
  - {from: power-*/transformer-15, to: hall-*/cpu-*/busway-a}
  - {from: power-*/transformer-16, to: hall-*/cpu-*/busway-b}
  - {from: core-power/transformer-*, to: core/row-*/busway-*, mode: alternate}

coolant:
  - {from: cooling-*/loop, to: hall-*/main-*}
  - {from: cooling-4/loop, to: core/main}

fabric:
  - {links: "hall-*/network-*/rack-{5..8}/spine-*/up-*", to: core/row-*/rack-*/core-*}
  - {links: [hall-*/storage-*/rack-*/frontend/up-*, hall-*/cpu-*/rack-*/frontend/up-*], to: core/frontend/switch-*}

aliases:
  - {for: hall-*/array-*/rack-*/server-*, hostname: "node-#####", first: 0}
