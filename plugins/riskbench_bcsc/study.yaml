title: Three breast cancer models in a simulated screening cohort
note: >-
  These women are simulated, and their cancers were drawn from bcsc-bbd, so that model fits by construction.
  The report shows what riskbench does. It says nothing about which model is better for real women.
data: cohort.csv
simulated: true
id: id
outcome: {time: time, status: status, event: [1], competing: [2], censored: [0]}
horizons: [5]
models:
  bcsc-biopsy: {model: bcsc-biopsy}
  bcsc-bbd: {model: bcsc-bbd}
  gail: {model: gail}
reference: bcsc-biopsy
subgroups:
  - {column: age, bands: [45, 55, 65]}
  - density
  - race
cuts: [0.0167, 0.03]
