name: eoc-absolute
title: Absolute risk of ovarian cancer, from Clyde's odds ratios and US rates
extends: eoc
engine: relative_risk
kind: absolute
caveat: >-
  This model is riskbench's own construction from Clyde's odds ratios, and has not been validated in a cohort.
  It is standardised to controls of all ages, which makes risk before 50 about a third too low in US women whose
  hormone use is known. Its coding of hormone therapy and hysterectomy is in doubt.
notes:
  - >-
    The paper gives odds ratios only. Here they are taken as relative risks, without the age term, which
    reflects the matching of controls. A woman changes from one set of coefficients to the other at 50, and her
    inputs keep their values at entry.
  - >-
    Each relative risk is divided by its mean over the training controls of Table 2, so that those controls
    have on average the incidence that the model was given, and so does a woman of whom only age is known.
  - >-
    Table 2 pools all ages, with 39% having used hormone therapy, which far fewer women under 50 have. That
    raises the mean by which their relative risks are divided. The women of NHANES 2001-2006 get on average 0.64
    times the incidence under 50, and 1.13 times from 50. To correct this for a population, extend this spec
    and give its blocks under `population` by age.
  - >-
    Incidence is that of all ovarian cancers in US women of all races in 2003-2005, divided by the share of
    women who have an ovary. Non-Hispanic white women have higher rates, and rates have fallen since. Death
    competes with the cancer; a later removal of the ovaries does not.
  - >-
    The card of `eoc` describes the coding, the three readings of the rows on hormone therapy and
    hysterectomy (`hormone_reading`), and how unknown inputs are averaged.

numbers:
  effects:
    terms: {age: null}
  standardise: population
  update_at: [50]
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
    expect: 0.002217108449
