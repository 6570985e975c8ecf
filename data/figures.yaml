# The figures that a type of each kind can state, with unit, limits and default.
gpu:
  tdp: {title: Rated power, unit: W, least: 1 W, most: 100 kW}
  idle_power: {title: Idle power, unit: W, least: 0 W, most: 100 kW, default: 70 W}
link:
  role: {title: Role, words: [compute, frontend, nvlink, trunk], default: compute}
