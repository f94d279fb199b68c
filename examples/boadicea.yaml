# The validation study of MacInnis 2013 (Br J Cancer 109:1296), on simulated families in raw form.
title: BOADICEA in a simulated Australian family registry
note: >-
  These families are simulated, and their cancers were drawn from boadicea-2014, so that model fits by
  construction. The paper does not print its family-robust interval, which is reconstructed here.
simulate: {cohort: family-registry, size: 1601, seed: 1}
id: PERSON_ID

prepare:
  pedigrees:                      # each pedigree is truncated at the outcome's entry date
    columns:
      family: FAMILY_ID
      id: PERSON_ID
      father: FATHER_ID
      mother: MOTHER_ID
      sex: {column: GENDER, codes: {1: male, 2: female}}
      target: PROBAND
      twin: MZ_TWIN
      ashkenazi: ASHKENAZI
      born: DOB
      died: DEATH_DATE
      last_seen: LAST_KNOWN_DATE
      cancers:
        breast: {status: {column: BREAST_CA, codes: {1: yes, 2: no}}, date: BREAST_DATE}
        contralateral: {date: BREAST2_DATE}
        ovarian: {date: OVARY_DATE}
        prostate: {date: PROSTATE_DATE}
        pancreatic: {date: PANCREAS_DATE}
      tests:
        BRCA1: {column: BRCA1, codes: {1: search_positive, 2: search_negative}, missing: [9]}
        BRCA2: {column: BRCA2, codes: {1: search_positive, 2: search_negative}, missing: [9]}
    known_at_entry: [tests]
    impute: {people: all}         # an unknown age at diagnosis is the least of 70, the last age and the age at death

inputs:
  relation_to_index:
    expression: relationship if relationship in ["sister", "mother", "aunt"] else "other"
  affected_relatives:
    expression: >-
      "2+ first degree" if fill(relatives_breast, 0) >= 2 else
      "0 first degree" if fill(relatives_breast, 0) == 0 else
      "1 first and 0 second degree" if fill(second_degree_breast, 0) == 0 else "1 first and 1+ second degree"
  study_type:
    column: FAMILY_TYPE
    codes: {case: index case, control: other, ashkenazi: other, twin: other}

outcome:                          # a cancer or a surgery before entry is an exclusion
  dates:
    entry: INTERVIEW_DATE
    event: [BREAST_DATE]
    censored: [DEATH_DATE, MASTECTOMY_DATE, OOPHORECTOMY_DATE]
    end: 2010-12-31
  max_age: 80
  max_years: 10
at_age_cap: shorten
horizons: [10]
cluster: family

models:
  boadicea-2014: {model: boadicea-2014, options: {population: australia}}

metrics: [standard, eo_ratio_counts, eo_ratio_poisson, auc_uncensored, dispersion]
thresholds: {10: [0.02, 0.03, 0.04, 0.05]}          # Figure 2
subgroups:                        # Tables 1 and 2, and Figure 1
  - {column: age, bands: [30, 40, 50, 60, 70]}
  - relation_to_index
  - affected_relatives
  - study_type
  - {risk: boadicea-2014, quantiles: 4}

variations:
  5 years:
    horizons: [5]
    thresholds: null
    subgroups: []
  censored at any cancer:
    outcome: {dates: {censored: [DEATH_DATE, MASTECTOMY_DATE, OOPHORECTOMY_DATE, OVARY_DATE, PANCREAS_DATE]}}
    subgroups: []
  UK incidence:
    models: {boadicea-2014: {options: {population: uk}}}
    subgroups: []
  no families with imputed values:
    include: {nothing imputed in the family: family_imputed == 0}
    subgroups: []
