title: Gail's model in a simulated cohort, linked to diagnoses and deaths
note: These women are simulated, so the results say nothing about the model.
data: cohort.csv
simulated: true
id: id

join:
  - data: diagnoses.csv           # gives breast_date
    prefix: breast_
    where: starts_with(icd10, "C50")
    date: date
    take: first
  - data: diagnoses.csv           # gives benign_count
    prefix: benign_
    where: starts_with(icd10, "D24")
    date: date
    take: count before entry
  - data: deaths.csv              # gives death_date
    prefix: death_
    date: date

inputs:
  biopsies: benign_count
  race: {value: white}
unknown: [age_menarche, births, age_first_birth, biopsy_result]

outcome:
  dates:
    birth: born
    entry: entered
    event: [breast_date]
    competing: [death_date]
    death: [death_date]
    end: 2019-12-31

horizons: [10]
models: {gail: gail}
metrics: [observed, expected, eo_ratio, auc]
