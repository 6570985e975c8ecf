# What random failures are called, with their relative frequencies. Their rates are the `mtbf` figures of
# figures.yaml. The counts are those reported for Llama 3's 419 interruptions. A kind that is not here
# has one class of failure, named after it.

gpu:
  Faulty GPU: 148
  GPU memory: 72
  GPU SRAM: 19
  GPU system processor: 17
  Silent data corruption: 6
  GPU thermal interface: 6

server:
  Host maintenance: 32
  NIC: 7
  SSD: 3
  Power supply: 3
  Chassis: 2
  I/O board: 2
  CPU: 2
  Host memory: 2

link: {Switch or cable: 1}
switch: {Switch or cable: 1}

# These stop a job and harm no hardware. Their rate is the site's `software_mtbf`.
job:
  Software bug: 54
  NCCL timeout: 7
  Software dependency: 2
