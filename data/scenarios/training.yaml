title: Normal training
description: One training job on the whole site less its spares, with random faults at their published rates.
for: 1 h
