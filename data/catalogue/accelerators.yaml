# Accelerators. An unmarked figure is assumed.

h100:
  kind: gpu
  title: NVIDIA H100 SXM
  tdp: 700 W (reported)
  idle_power: 68 W (reported)
  flops: 989 TFLOPS (reported)
  memory: 80 GB (reported)
  memory_bandwidth: 3.35 TB/s (reported)
  slowdown_temperature: 89 °C (reported)
  shutdown_temperature: 95 °C (reported)
  price: 30000 $ (reported)
