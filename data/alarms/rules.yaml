# The alarm rules that every site starts with. docs/alarms.md describes the keys, and how to change a
# rule or add one. The limits are assumed defaults: set your own from your equipment's manuals.

# Failures
supply-down:
  metric: [grid.health, switchgear.health, breaker.health, site.health, building.health, hall.health, row.health, rack.health]
  is: down
  says: down
  priority: 1
  effect: stops
distribution-down:
  metric: [transformer.health, ups.health, busway.health, pdu.health, generator.health]
  is: down
  says: down
  priority: 2
  effect: stops
coolant-down:
  metric: [loop.health, cdu.health]
  is: down
  says: down
  priority: 1
  effect: stops
plant-down:
  metric: [chiller.health, cooler.health, tower.health, tank.health, pump.health, manifold.health, door.health]
  is: down
  says: down
  priority: 2
  effect: stops
  follows: coolant
reserve-down:
  metric: [battery.health, solar.health, wind.health]
  is: down
  says: down
  priority: 3
  effect: stops
switch-down: {metric: [switch.health, tray.health], is: down, says: down, priority: 2, urgent_from: 8, effect: stops}
server-down: {metric: server.health, is: down, says: down, priority: 2, urgent_from: 32, effect: stops}
gpu-down: {metric: gpu.health, is: down, says: down, priority: 2, urgent_from: 256}
# The delay lets a flap pass.
link-down: {metric: link.health, is: down, says: down, priority: 3, delay: 30 s, effect: strains}
leak: {metric: [rack.leak, rack.tray_leak, server.leak, cdu.leak], if_bound: true, is: leak, says: leaking, priority: 1, effect: stops}
leak-sensor: {metric: rack.leak_sensor, if_bound: true, is: fault, says: without leak detection, priority: 3}

plant-degraded:
  metric: [grid.health, switchgear.health, breaker.health, transformer.health, ups.health, busway.health, pdu.health,
           battery.health, generator.health, loop.health, cdu.health, chiller.health, cooler.health, tower.health,
           pump.health, manifold.health, door.health, rack.health]
  is: degraded
  says: degraded
  priority: 3
  delay: 5 s
  effect: strains
  follows: [host, pumps, power, coolant]
computer-degraded:
  metric: [server.health, switch.health]
  is: degraded
  says: degraded
  priority: 3
  delay: 30 s
  effect: strains
  follows: [fabric, coolant]
gpu-degraded: {metric: gpu.health, is: degraded, says: degraded, priority: 3, delay: 30 s, follows: [coolant, host]}
link-degraded: {metric: link.health, is: degraded, says: degraded, priority: 3, delay: 30 s, follows: [host, fabric]}

# Redundancy
single-feed: {redundancy: power, kind: [rack, ups], says: on a single feed, priority: 2, follows: power}
last-pump: {redundancy: pumps, kind: [cdu, loop], says: without a spare pump, priority: 2, follows: pumps}
last-cooler: {redundancy: coolant, kind: loop, says: on its last source of cooling, priority: 2, follows: coolant}

# Thresholds
gpu-hot:
  metric: gpu.temperature
  above: slowdown_temperature
  offset: -2 K
  deadband: 3 K
  delay: 10 s
  says: too hot
  priority: 2
  urgent_from: 256
  follows: coolant
gpu-throttled:
  metric: gpu.throttle
  above: 10 %
  deadband: 5 %
  delay: 30 s
  says: throttled
  priority: 3
  follows: [coolant, power]
inlet-hot:
  metric: rack.inlet_temperature
  above: 35 °C
  deadband: 2 K
  delay: 30 s
  says: taking in hot air
  priority: 2
  effect: strains
  follows: coolant
coolant-warm:
  metric: [cdu.supply_temperature, loop.supply_temperature]
  above: supply_temperature
  offset: 6 K
  deadband: 1.5 K
  delay: 30 s
  says: running warm
  priority: 2
  effect: strains
  follows: [coolant, pumps]
no-flow:
  metric: cdu.flow
  below: 1 L/min
  deadband: 2 L/min
  delay: 5 s
  says: without flow
  priority: 1
  effect: stops
  follows: pumps
coolant-low:
  metric: [cdu.level, loop.level]
  below: 90 %
  deadband: 3 %
  delay: 5 s
  says: losing coolant
  priority: 2
  effect: strains
overload:
  metric: [grid.load, switchgear.load, breaker.load, transformer.load, ups.load, busway.load, pdu.load, rack.load]
  above: 102 %
  deadband: 4 %
  delay: 10 s
  says: overloaded
  priority: 2
  effect: strains
  follows: power
battery-low:
  metric: [battery.charge, ups.charge]
  below: 20 %
  deadband: 5 %
  delay: 10 s
  says: low on charge
  priority: 2
  follows: power

# Early warnings
battery-running-out:
  metric: [battery.charge, ups.charge, rack.charge]
  falls_to: 0 %
  within: 2 h
  says: running out of charge
  priority: 2
  follows: power
gpu-heating:
  metric: gpu.temperature
  rises_to: slowdown_temperature
  within: 10 min
  delay: 30 s
  says: heading for the thermal limit
  priority: 3
  follows: coolant
gpu-hotter-than-peers:
  metric: gpu.temperature
  above_peers: 15 K
  at_equal: gpu.power
  deadband: 3 K
  delay: 2 min
  says: hotter than peers
  priority: 3
link-errors-rising: {metric: link.error_rate, rises_by: 3, above: 1e-7, says: with rising errors, priority: 3}
link-error-count-rising: {metric: link.errors, if_bound: true, rises_by: 3, above: 0.05 1/s, says: with rising errors, priority: 3}

# The data itself
feed-silent: {signal: feed-silent, says: Feed silent, priority: 4}
readings-stale:
  stale: [gpu.temperature, rack.power, cdu.supply_temperature, battery.charge]
  says: not reporting
  priority: 4
disk-full: {signal: disk-full, says: Samples not being stored, priority: 2}
incident-expiring: {signal: incident-expiring, says: Incident file to be deleted, priority: 4}
incident-unsaved: {signal: incident-unsaved, says: Incident not saved, priority: 3}
