title: Two versions of BOADICEA in a simulated family registry
note: These families are simulated, and their cancers were drawn from boadicea-2014, so that model fits by construction.
data: cohort.csv
simulated: true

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

include:
  under 70 at entry: age < 70
outcome:
  dates: {entry: INTERVIEW_DATE, event: [BREAST_DATE], competing: [DEATH_DATE], end: 2010-12-31}
horizons: [10]
models:
  boadicea-2014: {model: boadicea-2014, options: {population: australia}}
  boadicea: {model: boadicea, options: {population: australia}}
