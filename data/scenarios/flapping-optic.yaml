title: Flapping optic
description: >
  One server's link shows a rising error rate and flaps every half minute. Each flap slows the whole job, and
  the link's final failure interrupts it.
for: 25 min
random_faults: false
figures:
  site: {ailing_time: 2 min}
events:
  - {at: 30 s, ail: {kind: link, role: compute, under: {kind: server, with: gpu, count: 1}, count: 1}}
  - {at: 2 min, flap: {kind: link, role: compute, under: {kind: server, with: gpu, count: 1}, count: 1}, every: 30 s, times: 14}
