title: Three breast cancer models in simulated families
note: >-
  These families are simulated from the genes, risk factors and US rates of boadicea, with an added effect of
  benign biopsies, so that model is favoured by construction. The report shows what riskbench does. It says
  nothing about which model is better for real women.
data: cohort.csv
simulated: true

prepare:
  pedigrees:
    columns:                      # family, id, father, mother, sex, born and dead have those names already
      age: last_age
      target: proband
      cancers:
        breast: breast_age
        contralateral: contralateral_age
        ovarian: ovarian_age
        prostate: prostate_age
        pancreatic: pancreatic_age
    entry: entry_year             # no model sees anything that happened later
    follow_up: breast

include:
  aged 35 to 69 at entry: 35 <= age < 70
outcome: {time: follow_up_years, status: follow_up_end, event: [breast], competing: [death], censored: [last_contact]}
horizons: [10]
cluster: family

models:
  gail: {model: gail}
  bcsc-bbd: {model: bcsc-bbd}
  boadicea: {model: boadicea, options: {population: usa}}
reference: gail

cuts: [0.025, 0.05]
subgroups:
  - {column: age, bands: [45, 55]}
  - {column: relatives_breast, bands: [1, 2]}
