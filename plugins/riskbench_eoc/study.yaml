title: The ovarian cancer model, with and without SNPs, in a simulated case-control study
note: >-
  These women are simulated, and the cases were drawn from eoc, so that model fits by construction. Women are
  ranked within their site and age group. The probabilities are those of being a case in this study, not risks.
data: cohort.csv
simulated: true
id: id
outcome: {status: case, event: [1], censored: [0]}
models:
  eoc-no-snps: {model: eoc-no-snps}
  eoc: {model: eoc}
strata: [site]
intercepts: {folds: 5}
subgroups:
  - {column: age, bands: [50]}
cuts: [0.3, 0.5]
