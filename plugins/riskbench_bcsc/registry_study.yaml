title: Two BCSC models in a simulated registry export
note: These women are simulated, and their cancers were drawn from bcsc-bbd, so that model fits by construction.
data: cohort.csv
simulated: true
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

include:
  no breast implants: implants == "N"

outcome:
  dates:
    birth: birth_date
    entry: mammogram_date
    event: [invasive_date]
    competing: [death_date, dcis_date]
    censored: [mastectomy_date]
    death: [death_date]
    end: {by: registry, dates: {01: 2010-12-31, 02: 2010-12-31, 03: 2009-12-31, 04: 2008-06-30}}
  lag: 3 months
  max_years: 10

horizons: [5]
models: {bcsc-biopsy: bcsc-biopsy, bcsc-bbd: bcsc-bbd}
cuts: [0.0167, 0.03]
