# What can be recorded, charted and overlaid. Every kind also has KIND.health.
gpu.load: {title: GPU load, unit: "%", resolution: 1, possible: [0, 100], scale: [0, 100], roll_up: mean, stale_after: 90s}
