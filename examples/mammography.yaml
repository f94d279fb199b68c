# Runs on the BCSC's teaching sample of 40,000 screening mammograms, which is not bundled:
#   riskbench evaluate examples/mammography.yaml --data FILE.csv --out mammography
title: The BCSC and Gail models on screening mammograms, at one year
note: >-
  This is a demonstration and no verdict on the Gail model. The data lack the ages at menarche and at first birth,
  which Gail then scores at their lowest risk, and they say only whether there was a biopsy or an affected
  relative. Race is not recorded, so everyone is taken to be white. The outcome includes cancers found at that
  screening, which neither model was built to predict. The data are a teaching sample, not meant for research,
  from the NCI-funded Breast Cancer Surveillance Consortium (HHSN261201100031C).

# One row is one mammogram. CaTypeO is the cancer found within a year: 2 invasive, 1 DCIS, 8 none.
outcome: {status: CaTypeO, event: [2], censored: [1, 8]}
horizons: [1]
cluster: ptid

models:
  bcsc-bbd: {model: bcsc-bbd}
  gail: {model: gail}

inputs:
  age: age_c
  race: {value: white}
  density: {column: density_c, codes: {1: a, 2: b, 3: c, 4: d}}
  relatives_breast: {column: famhx_c, missing: [9]}
  biopsies: {column: biophx_c, missing: [9]}
unknown: [biopsy_result, age_menarche, births, age_first_birth]

subgroups:
  - {column: age, bands: [65, 70]}
  - density
cuts: [0.0033, 0.006]   # a fifth of the usual five-year cuts, 1.67% and 3%
