# Cooling plant. An unmarked figure is assumed.

rack-cdu:
  kind: cdu
  title: 4U in-rack CDU
  capacity: 100 kW
  height: 4 U (reported)
  contains:
    - {type: pump, count: 2 (reported)}

rack-manifold: {kind: manifold, title: 1U coolant manifold, height: 1 U (reported)}
rear-door: {kind: door, title: Rear-door heat exchanger, capacity: 40 kW (reported)}

# Pipe that a plant loop's pumps drive.
coolant-main: {kind: loop, title: Coolant main, pump_share: 0 %, turnover: 1 min, approach: 0.1 K, depth: 0.9 m, height: 0.35 m}

plant-pump: {kind: pump, title: Plant pump, width: 2.4 m, depth: 1.1 m, height: 1.3 m}
air-chiller: {kind: chiller, title: 2 MW air-cooled chiller, capacity: 2 MW, width: 12 m, depth: 2.3 m, height: 2.6 m}
buffer-tank: {kind: tank, title: Buffer tank, volume: 250 m3, width: 6.5 m, depth: 6.5 m, height: 8 m}
