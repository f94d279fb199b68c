# A prospective validation on real families: the Minnesota Breast Cancer Family Study
# (Sellers et al., Genetic Epidemiology 1995;12:417-29). The data are `minnbreast` in the R package kinship2:
#
#   Rscript -e 'data(minnbreast, package = "kinship2"); write.csv(minnbreast, "minnbreast.csv", row.names = FALSE)'
#   riskbench evaluate examples/minnesota.yaml --data minnbreast.csv --out minnesota
title: Three breast cancer models in the Minnesota families, from 1975
note: >-
  The data hold no genotypes, ovarian cancers or deaths, so risks are net of death. Gail runs on age and
  family history alone, with every woman taken as white.
data: minnbreast.csv

prepare:
  pedigrees:
    columns:
      family: famid
      father: fatherid
      mother: motherid
      born: yob
      age: endage
      target: proband
      cancers:
        breast: {status: cancer, age: endage, sex: female}
        prostate: {status: cancer, age: endage, sex: male}
    entry: 1975
    follow_up: breast

include:
  not a proband: proband == 0
  aged 20 to 70 in 1975: age >= 20 and age <= 70
outcome: {time: follow_up_years, status: follow_up_end, event: [breast], censored: [last_contact]}
horizons: [10]
cluster: family

models:
  boadicea: {model: boadicea, options: {population: usa}}
  boadicea-2014: {model: boadicea-2014, options: {population: usa}}
  gail: {model: gail}
inputs:
  race: {value: white}
# The data's `parity` and `nbreast` were asked after 1975, so they are left out.
unknown: [age_menarche, births, age_first_birth, biopsies, biopsy_result]

cuts: [0.02, 0.04]
subgroups:
  - {column: age, bands: [40, 50, 60]}
  - {column: relatives_breast, bands: [1, 2]}
