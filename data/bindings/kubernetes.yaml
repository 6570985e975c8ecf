# Node conditions from kube-state-metrics, which gives a series for each status of each condition.

metrics:
  server.ready: {title: Kubernetes readiness, states: [ready, not_ready]}
  server.memory_pressure: {title: Memory pressure, possible: [0, 1], scale: [0, 1], roll_up: max}
  server.disk_pressure: {title: Disk pressure, possible: [0, 1], scale: [0, 1], roll_up: max}
  server.network_unavailable: {title: Network unavailable, possible: [0, 1], scale: [0, 1], roll_up: max}
  server.drained: {title: Drained, possible: [0, 1], scale: [0, 1], roll_up: sum}

series:
  - object: "{node}"
    name: kube_node_status_condition
    bind:
      - {where: 'condition="Ready", status="true"', metric: server.ready, values: {1: ready, 0: not_ready}}
      - {where: 'condition="MemoryPressure", status="true"', metric: server.memory_pressure}
      - {where: 'condition="DiskPressure", status="true"', metric: server.disk_pressure}
      - {where: 'condition="NetworkUnavailable", status="true"', metric: server.network_unavailable}
      - {name: kube_node_spec_unschedulable, metric: server.drained}
