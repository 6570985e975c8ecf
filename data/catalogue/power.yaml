# Power plant. An unmarked figure is assumed.

main-transformer:
  kind: transformer
  title: 100 MVA main transformer
  rating: 100 MVA
  voltage: 34.5 kV
  no_load_loss: 0.06 %
  load_loss: 0.35 %
  impedance: 10 %
  width: 9 m
  depth: 6 m
  height: 6 m

hall-transformer: {kind: transformer, title: 3 MVA transformer, rating: 3 MVA, voltage: 415 V, width: 2.6 m, depth: 2.2 m, height: 2.4 m}
feeder-breaker: {kind: breaker, title: Feeder breaker, voltage: 34.5 kV, width: 2 m, depth: 2 m, height: 2.6 m}
busway-1000a: {kind: busway, title: "1,000 A busway", current: 1000 A (reported), voltage: 415 V}

megapack:
  kind: battery
  title: Tesla Megapack 2 XL
  rating: 1.927 MW (reported)
  energy: 3.854 MWh (reported)
  round_trip: 92 % (reported)
  width: 8800 mm (reported)
  depth: 1650 mm (reported)
  height: 2785 mm (reported)
  mass: 38100 kg (reported)

gas-engine:
  kind: generator
  title: Mobile gas engine
  shape: engine
  rating: 2.5 MW (reported)
  start_time: 10 min (reported)
  heat_rate: 7880 Btu/kWh (reported)
  width: 14 m
  depth: 2.6 m
  height: 4 m
