name: bcsc-biopsy
title: BCSC model with any biopsy as one level
extends: bcsc-bbd
caveat: >-
  A reconstruction that stands in for the paper's comparator, whose coefficients are not printed: every biopsy
  gets the mean of the ratios in bcsc-bbd, weighted by how common each finding is.
notes:
  - >-
    Everything else is as in bcsc-bbd, and both models have the same mean risk ratio at every age. With density,
    family history and biopsy unknown, the risks equal the official calculator's 400 average risks to 1e-9.

inputs:
  # A result only shows that there was a biopsy.
  biopsy_result: {optional: yes, applies: no, rule: not needed}

numbers:
  derived:
    benign_disease:
      unobserved: [none, undiagnosed, nonproliferative, proliferative, atypia, lcis]

examples:
  - source: The BCSC's calculator, average risks
    origin: outside
    unit: percent
    table: average_risks.csv
  - source: Tice 2015, Table 2
    origin: outside
    inputs: {race: white, age: 50, relatives_breast: 1}
    versus: {relatives_breast: 0}
    expect: 1.60
