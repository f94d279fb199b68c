name: eoc-absolute
title: Absolute risk of ovarian cancer, from Clyde's odds ratios and US rates
extends: eoc
engine: relative_risk
kind: absolute
horizons: []  # the paper gives no risk over time
caveat: >-
  This model is riskbench's own construction from Clyde's odds ratios, and has not been validated in a cohort.
  Its coding of hormone therapy and hysterectomy is in doubt.
notes:
  - >-
    The paper gives odds ratios only. Here they are taken as relative risks, without the age term, which
    reflects the matching of controls. A woman changes from one set of coefficients to the other at 50, and her
    inputs keep their values at entry.
  - >-
    Each relative risk is divided by its mean among women of the same decade of age, so that they have on
    average the incidence that the model was given, and so does a woman of whom only age is known. Unknown
    inputs are averaged over the same women.
  - >-
    The distributions by age are those of non-Hispanic white women in NHANES 2001-2006, taken to be independent
    within a decade. Family history, endometriosis, aspirin, months of breastfeeding and genotypes, which the
    survey lacks at some or all ages, follow the paper's controls. For another population or period, extend
    this spec and give its blocks under `population`.
  - >-
    Incidence is that of all ovarian cancers in US women of all races in 2003-2005, divided by the share of
    women who have an ovary. Non-Hispanic white women have higher rates, and rates have fallen since. Death
    competes with the cancer; a later removal of the ovaries does not.
  - >-
    The card of `eoc` describes the coding, and the three readings of the rows on hormone therapy and
    hysterectomy (`hormone_reading`).

numbers:
  derived:
    age_decade: {of: age, bands: [from 30, from 40, from 50, from 60, from 70, from 80]}
  effects:
    terms: {age: null}
  standardise: population
  update_at: [50]
  population:
    hormones:
      <<: &surveyed
        source: NHANES 2001-2006, non-Hispanic white women with an ovary and no cancer, by decade of age
        status: derived
        shares: null
      table: nhanes/hormones.csv
    hysterectomy: {<<: *surveyed, table: nhanes/hysterectomy.csv}
    postmenopausal: {<<: *surveyed, table: nhanes/postmenopausal.csv}
    tubal_ligation: {<<: *surveyed, table: nhanes/tubal_ligation.csv}
    used_oc: {<<: *surveyed, table: nhanes/used_oc.csv}
    oc_months: {<<: *surveyed, table: nhanes/oc_months.csv}
    parity: {<<: *surveyed, table: nhanes/parity.csv}
    age_last_birth: {<<: *surveyed, table: nhanes/age_last_birth.csv}
    age_menarche: {<<: *surveyed, table: nhanes/age_menarche.csv}
    bmi: {<<: *surveyed, table: nhanes/bmi.csv}
  incidence:
    source: SEER 2003-2005 from NCI's DevCan life table; women without ovaries from NHANES 2001-2010
    status: derived
    per: 100000
    table: rates.csv
    rate: incidence / (1 - without_ovaries)
  competing:
    death:
      source: Deaths from other causes in the same DevCan life table
      status: derived
      per: 100000
      table: rates.csv
      rate: other_deaths

examples:
  - {source: "Clyde 2016, Table 4", origin: outside, unit: log, table: examples_risk_factors.csv}
  - {source: "Clyde 2016, Table 4", origin: outside, unit: log, table: examples_snps.csv}
  - source: Clyde 2016, Table 4
    origin: outside
    unit: log
    options: {hormone_reading: A}
    table: examples_hormones.csv
  - source: A woman of whom only age is known
    origin: snapshot
    inputs: {age: 30}
    horizon: 65
    expect: 0.01836637977
  - source: A woman who crosses 50
    origin: snapshot
    inputs:
      {age: 47, relatives_ovarian: 1, relatives_breast: 0, endometriosis: no, tubal_ligation: yes, bmi: 24,
       aspirin: none, age_menarche: 13, postmenopausal: no, hysterectomy: no, mht: none, oc_months: 60,
       births: 2, pregnancies: 3, age_last_birth: 31, breastfeeding_months: 9}
    horizon: 10
    expect: 0.002475708904
