title: Azure Australia East, 2023 (reconstruction)
description: >
  A storm's voltage dip trips the chillers, and too few start in their place. By the time that staff
  arrive the loop is too warm for the rest to restart, and it stays so until the load is shut down.
reconstruction: true
site: colossus
start: 2023-08-30T08:36:00Z
for: 6 h
step: 10 s
random_faults: false
needs: {kind: chiller}
figures:
  site: {utc_offset: 10 h, mean_temperature: 18 °C, seasonal_swing: -5 K}
  # Only the IT load was behind UPSs.
  battery: {standing_charge: 0 %}
  server: {sag_tolerance: 40 %}
  switch: {sag_tolerance: 40 %}
  chiller: {restart: manual, restart_limit: 35 °C}
events:
  - {at: 5 min, sag: {kind: grid}, to: 50 %, for: 200 ms, note: A storm dips the voltage}
  - {at: 301 s, restore: {kind: chiller, stride: 6}, note: A standby chiller starts}
  - {at: 65 min, restore: {kind: chiller}, note: Staff try to restart it by hand}
  - {at: 178 min, service: {kind: server}, for: 150 min, note: Shut down to shed heat}
