# The choices that `rhodes new` offers, and the catalogue types behind them. The first of each list is the default.
# Every figure here is assumed.

# Accelerators that are sold by the rack. Any other goes eight to a server, in the rack that its cooling names.
racks: {gb200: gb200-nvl72, gb300: gb300-nvl72, rubin: san-miguel}

# `overhead` is the power of fans, pumps and compressors on the design day, as a share of IT power.
cooling:
  liquid:
    {title: Cold plates and air-cooled chillers, rack: liquid-gpu-rack, plant: chiller-plant, overhead: 30 %,
     units: {chiller: air-chiller}}
  liquid-towers:
    {title: "Cold plates, chillers and cooling towers", rack: liquid-gpu-rack, plant: tower-plant, overhead: 22 %,
     units: {chiller: water-chiller, tower: cooling-tower}}
  air:
    {title: Air handlers and air-cooled chillers, rack: air-gpu-rack, plant: chiller-plant, overhead: 36 %,
     units: {chiller: air-chiller}}
  air-towers:
    {title: "Air handlers, chillers and cooling towers", rack: air-gpu-rack, plant: tower-plant, overhead: 28 %,
     units: {chiller: water-chiller, tower: cooling-tower}}
  outside-air:
    {title: "Outside air, wetted on hot days", rack: air-gpu-rack, plant: air-handler-yard, overhead: 10 %,
     units: {cooler: air-handler}}

# `switch` is the leaf and the spine. The links join servers to leaves, leaves to spines, and spines to cores.
fabric:
  ethernet:
    {title: 400G Ethernet, switch: sn5600, core: modular-switch, links: [400g-dr4, 400g-dr, 400g-fr4]}
  ethernet-800g:
    {title: 800G Ethernet, switch: ethernet-800g, core: modular-switch-800g, links: [800g-sr8, 800g-dr, 800g-fr4]}
  infiniband:
    {title: 400G InfiniBand, switch: qm9700, core: ndr-director, links: [400g-dr4, 400g-dr, 400g-fr4]}
  infiniband-800g:
    {title: 800G InfiniBand, switch: q3400, core: q3400, links: [800g-sr8, 800g-dr, 800g-fr4]}

generators:
  diesel: {title: Standby diesels, type: standby-diesel}
  gas-engines: {title: Gas engines, type: gas-engine}
  gas-turbines: {title: Gas turbines, type: lm2500xpress}
  none: {title: None}

battery: megapack
