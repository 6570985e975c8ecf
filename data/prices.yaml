# What equipment costs where its type states no `price`. All are assumptions, in US dollars.
# `each` is for one object, or one cable of a link. `per_watt` counts its rating or capacity, `per_metre` its length,
# and `per_square_metre` its floor.
# A server's price leaves out its GPUs. A rack's own `price` includes all that is in it.
rack: {each: 3000}
server: {each: 40000}
gpu: {each: 30000}
switch: {each: 45000}
link: {each: 1200}
tray: {per_metre: 120}
manifold: {each: 1500}
cdu: {each: 10000, per_watt: 0.1}
pump: {each: 4000}
door: {each: 12000}
loop: {per_metre: 900}
chiller: {per_watt: 0.3}
cooler: {per_watt: 0.1}
tower: {per_watt: 0.05}
tank: {each: 250000}
switchgear: {each: 400000}
breaker: {each: 60000}
transformer: {each: 50000, per_watt: 0.04}
ups: {per_watt: 0.25}
busway: {per_metre: 1100}
pdu: {each: 2000}
battery: {per_watt: 0.55}
generator: {per_watt: 0.8}
solar: {per_watt: 1.0}
wind: {per_watt: 1.4}
hall: {per_square_metre: 4000}
