title: Fibre tray cut
description: A tray is cut with every link that runs in it. The job restarts on the servers that are still connected.
for: 45 min
random_faults: false
events:
  - at: 2 min
    fail: {kind: tray, carrying: {kind: link, role: compute, count: 64}, count: 1}
    for: 25 min
    note: The tray is cut
