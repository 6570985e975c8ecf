# Switches, links and trays. An unmarked figure is assumed.

sn5600:
  kind: switch
  title: NVIDIA Spectrum SN5600
  ports: 128 (published)
  typical_power: 940 W (reported)
  height: 2 U (reported)
  width: 438 mm
  depth: 720 mm
  mass: 23.5 kg (reported)

400g-dr4: {kind: link, title: 400G DR4 optical link, speed: 400 Gb/s (published), reach: 100 m (published), end_power: 9 W (published)}
400g-dr: {kind: link, title: 400G over a twin-port DR optic, speed: 400 Gb/s (published), reach: 500 m (reported), end_power: 8.5 W}

fibre-tray: {kind: tray, title: Fibre tray, depth: 450 mm, height: 100 mm}
