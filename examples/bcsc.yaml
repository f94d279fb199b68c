# The validation study of Tice 2015 (J Clin Oncol 33:3137), on a simulated cohort in raw form.
title: The BCSC model with benign breast disease, in a simulated screening cohort
note: >-
  These women are simulated, and their cancers were drawn from bcsc-bbd, so that model fits by construction.
  bcsc-biopsy stands in for the paper's comparator, whose coefficients were not published.
simulate: {cohort: bcsc-registry, size: 100000, seed: 1}
id: woman_id

prepare:
  bcsc-biopsies:                  # the worst finding wins, and a woman enters again after a worse one
    biopsies:
      - {date: biopsy_date_1, pathology: pathology_1}
      - {date: biopsy_date_2, pathology: pathology_2}
    reported: {column: biopsies_reported, missing: [9]}
    terms: {radial scar: proliferative}

inputs:
  race:
    column: ethnicity
    codes: {W: white, B: black, API: asian, AIAN: american_indian, H: hispanic, O: other}
  density: {column: birads_density, codes: {1: a, 2: b, 3: c, 4: d}, missing: [9]}
  relatives_breast: {column: family_history, missing: [9]}
  benign_disease: {expression: "fill(biopsy_result, 'diagnosis unknown') if biopsies > 0 else 'no biopsy'"}

include:                          # earlier cancer and mastectomy are excluded by their dates
  aged 35 to 74: 35 <= age < 75
  density reported: known(density)
  no breast implants: implants == "N"

outcome:
  dates:
    birth: birth_date
    entry: mammogram_date
    event: [invasive_date]
    censored: [death_date, dcis_date, mastectomy_date]
    death: [death_date]
    end: {by: registry, dates: {01: 2010-12-31, 02: 2010-12-31, 03: 2009-12-31, 04: 2008-06-30}}
  lag: 3 months
  max_years: 10

horizons: [5, 10]
models:                           # the paper sets absolute risk against Kaplan-Meier
  bcsc-biopsy: {model: bcsc-biopsy, kind: absolute}
  bcsc-bbd: {model: bcsc-bbd, kind: absolute}
reference: bcsc-biopsy

subgroups:                        # Table 3, and the curves of Figure 1
  - {column: age, bands: [40, 45, 50, 55, 60, 65, 70]}
  - race
  - relatives_breast
  - density
  - benign_disease
cuts: {5: [0.0167, 0.03]}         # Tables 4 and A2
thresholds: {5: [0.01, 0.0167, 0.03]}

variations:
  one censoring curve:            # plain Kaplan-Meier, as in Table 3
    censoring_strata: []
  first entry only:               # Table 1 counts each woman once
    include: {first entry: entry_number == 1}
  known biopsy results:           # Table A1
    include: {biopsy result known: known(biopsy_result)}
    subgroups: []
  proliferative disease:          # Table 4
    include: {proliferative disease: 'benign_disease in ["proliferative", "atypia", "lcis"]'}
    subgroups: []
  shares below 1% and from 3%:    # Figure 2
    cuts: {5: [0.01, 0.03]}
    subgroups: []
  death and DCIS as competing events:
    outcome: {dates: {competing: [death_date, dcis_date], censored: [mastectomy_date]}}
    subgroups: []
