name: eoc-absolute
title: Absolute risk of ovarian cancer, from Clyde's odds ratios and US rates
extends: eoc
engine: relative_risk
kind: absolute
caveat: >-
  This model is riskbench's own construction from Clyde's odds ratios, and has not been validated in a cohort.
  It is standardised to controls of all ages, so it gives too low a risk to women under 50 who take no hormones,
  and its coding of hormone therapy and hysterectomy is in doubt.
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
    raises the mean by which their relative risks are divided. To correct this for a population, extend this
    spec and give its blocks under `population` by age.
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
