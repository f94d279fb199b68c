format: 1
name: points-example
title: A made-up points score, to show how an engine is written
engine: points
citation: None; the numbers are invented
caveat: The numbers are invented, and say nothing about real risk.
outcome: breast_cancer
kind: net
inputs:
  age: {unknown: refuse, monotone: increasing}
  density: {unknown: refuse, monotone: increasing}
numbers:
  source: invented
  status: assumed
  items:
    older: {when: age >= 50, points: 2}
    dense: {when: 'density in ["c", "d"]', points: 1}
  rate_per_1000: {0: 1.1, 1: 1.8, 2: 2.6, 3: 4.0}
examples:
  - source: 1 - exp(-5 x 0.004)
    origin: snapshot
    inputs: {age: 60, density: c}
    horizon: 5
    expect: 0.0198
