# The method of Tice 2015, on a cohort of the paper's size that is simulated from bcsc-bbd:
#   riskbench fit examples/fit-bcsc.yaml --out bcsc-local.yaml
# For your own cohort, replace `simulate` by `data: cohort.csv`, and the rates by your registry's.
simulate: {cohort: bcsc, size: 1135977, seed: 1}
outcome: {time: time, status: status, event: [1], competing: [2], censored: [0]}

method: tice
parent: bcsc-bbd
settings:
  incidence: &rates
    source: the published curves, averaged in bands of five years
    status: derived
    per: 100000
    table: fit-bcsc-rates.csv
    rate: incidence
  dcis: {<<: *rates, rate: dcis}
  death: {<<: *rates, rate: death}

spec:
  title: The BCSC model, fitted to a simulated cohort

validation:
  folds: 5
  horizons: [5]
  subgroups: [density]
  cuts: [0.0167, 0.03]
