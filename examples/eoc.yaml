# The validation in Clyde et al. 2016, on a simulated consortium's export:
#   riskbench evaluate examples/eoc.yaml --out eoc
#   riskbench more-snps examples/eoc.yaml --out eoc-target
title: The ovarian cancer model in 11 simulated case-control studies
note: >-
  These women are simulated, and the cases were drawn from eoc, so that model fits by construction. As in the
  paper, intercepts are fitted on 80% of the women, and the rest are ranked together across sites. The
  probabilities are those of being a case in this study, not risks.
simulate: {cohort: ovarian-raw, seed: 1}
id: ocac_id
read: {missing: [-9]}

# Status 2 is a borderline tumour.
outcome: {status: status, event: [1], censored: [0]}
include:
  invasive cases and controls: status != 2
  aged 30 or more: age >= 30
  no earlier cancer: not prior_cancer
  white and not Hispanic: race == "white"
  at least one ovary: not oophorectomy

inputs:
  site:
    column: study
    codes: {1: CON, 2: DOV, 3: HAW, 4: HOP, 5: MAY, 6: NCO, 7: NEC, 8: NJO, 9: STA, 10: UCI, 11: USC}
  age: {expression: floor((reference_date - birth_date) / 365.25)}
  birth_year: {expression: year(birth_date)}
  sex: {value: female}
  race: {column: ethnicity, codes: {1: white, 2: hispanic, 3: black, 4: asian}}
  prior_cancer: {column: earlier_cancer, codes: {1: yes, 2: no}}
  oophorectomy: {expression: ovaries == 0}
  # Only if more than a year earlier: a case's hysterectomy at diagnosis is treatment.
  hysterectomy: {expression: had_hysterectomy == 1 and reference_date - hysterectomy_date > 365}
  bmi: {expression: weight_kg / (height_cm / 100) ** 2}
  ever_mht: {column: hormones, codes: {1: yes, 2: no}}
  mht: {column: hormone_type, codes: {0: none, 1: estrogen, 2: other}}
  aspirin: {column: aspirin_dose, codes: {0: none, 1: low, 2: high}}
  tubal_ligation: {column: tubes_tied, codes: {1: yes, 2: no}}

models:
  eoc-no-snps: {model: eoc-no-snps}
  eoc: {model: eoc}

strata: [site]
intercepts: {training: 0.8, ranking: across}
seed: 1
calibration_groups: {width: 0.1}
subgroups:
  - {column: age, bands: [50]}
  - site
  - {column: birth_year, bands: [1930, 1940, 1950, 1960]}
  - {column: pregnancies, bands: [1, 2, 3, 4]}
characteristics:
  - age
  - age_menarche
  - ever_oc
  - oc_months
  - births
  - pregnancies
  - age_last_birth
  - ever_breastfed
  - breastfeeding_months
  - tubal_ligation
  - endometriosis
  - relatives_breast
  - relatives_ovarian
  - bmi
  - aspirin
  - postmenopausal
  - hysterectomy
  - ever_mht
  - mht
  - {column: rs1243180, bands: [1, 2]}
  - {column: rs2072590, bands: [1, 2]}
  - {column: rs11782652, bands: [1, 2]}
  - {column: rs10088218, bands: [1, 2]}
  - {column: rs757210, bands: [1, 2]}
  - {column: rs9303542, bands: [1, 2]}
  - {column: rs7651446, bands: [1, 2]}
  - {column: rs3814113, bands: [1, 2]}
  - {column: rs8170, bands: [1, 2]}
  - {column: rs10069690, bands: [1, 2]}
  - {column: rs56318008, bands: [1, 2]}
  - {column: rs58722170, bands: [1, 2]}
  - {column: rs17329882, bands: [1, 2]}
  - {column: rs116133110, bands: [1, 2]}
  - {column: rs635634, bands: [1, 2]}
  - {column: chr17_29181220, bands: [1, 2]}
  - {column: rs183211, bands: [1, 2]}

variations:
  ranked within site and age group:
    intercepts: {ranking: within}
  hormone terms read as labelled:
    models:
      eoc-no-snps: {options: {hormone_reading: A}}
      eoc: {options: {hormone_reading: A}}
  complete cases:
    complete_cases: true
