# How health follows from live readings. An object has the worst health that any rule gives it, or
# that its equipment reports. Of the rules for one metric, the first that fits applies.

ok_while_heard: [gpu, server]

rules:
  # The exporter's Xid gauge keeps its code after the GPU recovers, so work clears the fault.
  - when: {metric: gpu.xid, is: 79}
    health: down
    event: xid
    text: "Xid 79: fell off the bus"
    cleared_by: {metric: gpu.load, above: 10%}
    cleared_after: 2m
  - when: {metric: gpu.xid, is: [48, 54, 64, 74, 95, 136, 140]}
    health: down
    event: xid
    text: "Xid {value}: a hardware fault in memory, NVLink or power"
    cleared_by: {metric: gpu.load, above: 10%}
    cleared_after: 2m
  - when: {metric: gpu.xid, is: [62, 109, 119, 120, 143]}
    health: down
    event: xid
    text: "Xid {value}: needs a reset"
    cleared_by: {metric: gpu.load, above: 10%}
    cleared_after: 2m
  # Only the kernel log says whether an NVLink error from 144 to 150 was fatal.
  - when: {metric: gpu.xid, is: [63, 92, 94, 144, 145, 146, 147, 148, 149, 150]}
    health: degraded
    event: xid
    text: "Xid {value}: a memory or NVLink error that may have been contained"
    cleared_by: {metric: gpu.load, above: 10%}
    cleared_after: 10m
  - {when: {metric: gpu.xid, is: [13, 31, 43]}, event: xid, text: "Xid {value}: usually the application's fault"}
  - {when: {metric: gpu.xid, is: [45, 154]}, event: xid, text: "Xid {value}: follows from another fault"}
  - {when: {metric: gpu.xid, above: 0}, event: xid, text: "Xid {value}"}

  - {gpu_vanished_for: 1m, health: down, event: vanished, text: "Stopped reporting, while other GPUs of its server go on"}
  - {when: {metric: gpu.remap_failure, above: 0}, health: degraded, text: A memory row could not be remapped}
  # Hardware slowdown, software and hardware thermal slowdown, power brake. Idling and a power cap are no fault.
  - {when: {metric: gpu.clock_events, bits: [8, 32, 64, 128]}, health: degraded, text: Slowed by heat or the power brake}
  - {when: {metric: gpu.self_test, is: failed}, health: down, text: Its exporter reports it unhealthy}

  - {when: {metric: server.ready, is: not_ready}, health: down, text: Kubernetes reports the node not ready}
  - {when: {metric: server.memory_pressure, above: 0}, health: degraded, text: Kubernetes reports memory pressure}
  - {when: {metric: server.disk_pressure, above: 0}, health: degraded, text: Kubernetes reports disk pressure}
  - {when: {metric: server.network_unavailable, above: 0}, health: down, text: Kubernetes reports its network unavailable}
  # A drained node was taken out of service on purpose, and is not down.
  - {when: {metric: server.drained, above: 0}, event: drained, text: "Drained: it takes no new work"}

  - {when: {metric: link.state, is: down}, health: down, text: The link is down}
  - {when: {metric: link.state, is: training}, health: degraded, text: The link is up but carries no traffic yet}

  # A leak is an alarm of its own. The equipment runs on until something isolates it.
  - {when: {metric: rack.leak, is: leak}, health: degraded, event: leak, text: A leak is detected}
  - {when: {metric: rack.tray_leak, is: leak}, health: degraded, event: leak, text: A leak is detected in a tray}
  - {when: {metric: server.leak, is: leak}, health: degraded, event: leak, text: A leak is detected}
  - {when: {metric: cdu.leak, is: leak}, health: degraded, event: leak, text: A leak is detected}
  - {when: {metric: rack.leak_sensor, is: fault}, health: degraded, text: Its leak sensor is at fault}
  - {when: {metric: rack.liquid_isolation, is: isolated}, health: down, event: isolated, text: Isolated from its coolant}
  - {when: {metric: rack.electrical_isolation, is: isolated}, health: down, event: isolated, text: Isolated from its power}
