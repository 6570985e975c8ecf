# Servers and the racks that are sold whole. An unmarked figure is assumed.

hgx-h100:
  kind: server
  title: 4U liquid-cooled HGX H100 server
  height: 4 U (reported)
  width: 449 mm
  depth: 842 mm
  mass: 80 kg
  idle_power: 1190 W
  peak_power: 2500 W
  nameplate: 10.5 kW
  contains:
    - {type: h100, count: 8 (reported)}

dgx-h100:
  kind: server
  title: NVIDIA DGX H100
  height: 8 U (published)
  width: 482 mm (published)
  depth: 897 mm (published)
  mass: 130.45 kg (published)
  idle_power: 1190 W
  peak_power: 2500 W
  nameplate: 10.2 kW (reported)
  contains:
    - {type: h100, count: 8 (published)}

cpu-server:
  kind: server
  title: 1U CPU server
  height: 1 U (reported)
  width: 437 mm
  depth: 780 mm
  mass: 20 kg
  idle_power: 300 W
  peak_power: 800 W

storage-server: {like: cpu-server, title: 1U flash storage server, role: storage}
