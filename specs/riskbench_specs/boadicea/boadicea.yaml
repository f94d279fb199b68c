name: boadicea
title: BOADICEA with eight genes, a polygene and risk factors (independent implementation)
engine: pedigree
citation: >-
  Lee A et al. Genet Med 2019;21:1708 and J Med Genet 2022;59:1206; Antoniou AC et al. Br J Cancer
  2008;98:1457; Ficorella L et al. BJC Reports 2024;2:53
outcome: breast_cancer
kind: net
caveat: >-
  An independent research implementation of the published BOADICEA model. It is not CanRisk, its incidence
  rates are not CanRisk's, and it is not for clinical use.
notes:
  - >-
    The names BOADICEA and CanRisk belong to the University of Cambridge, which has no part in this
    implementation. The papers' tables were not available: figures marked "via hbocrisk" are as transcribed
    in that open implementation (github.com/christopher-schroeder/hbocrisk, MIT licence).
  - >-
    Checked against 16 recorded outputs of CanRisk (model 7.3.2, UK rates): risks are within 3%, and carrier
    probabilities within 8% or 0.0005. No genetic parameter was tuned to them, but the UK ovarian rates are
    scaled to CanRisk's ovarian baselines. Peeling agrees with other programs to 1e-9.
  - >-
    These features have no outside check: Australian and US rates (expect errors of 4 to 12%), absolute risk,
    the polygenic score, density, menopause, any use of hormones or contraceptives, tumour markers, twins,
    loops, and second breast cancers and their risk. Negative tests and an affected mother are checked only
    against rounded published figures.
  - >-
    After one breast cancer the risk is contralateral. Risk is net of death, as published; absolute risk adds
    the all-cause mortality of 2013. Only the woman's own risk factors count, never her relatives'.
  - >-
    Density is standardised to its distribution among women of the same age, derived from the counts of the
    Breast Cancer Surveillance Consortium (BCSC). Those are US women, whichever population's rates are used.
    CanRisk's own distribution by age is not public, so risks with density will differ from CanRisk's.

inputs:
  age: {unknown: rule, rule: no risk, description: the age from which risk runs}
  mastectomy: {unknown: in_scope}
  age_menarche: &optional {unknown: average, optional: yes}
  births: *optional
  age_first_birth: {<<: *optional, applies: births > 0}
  oc_use: {<<: *optional, type: category, levels: [never, former, current], description: oral contraceptives}
  mht_use:
    <<: *optional
    type: category
    levels: [never, former, current_estrogen, current_other]
    description: menopausal hormone therapy
  bmi: *optional
  alcohol: {<<: *optional, type: number, unit: g/day, range: [0, 1000], monotone: increasing}
  age_menopause: {<<: *optional, type: number, unit: years, range: [10, 80]}
  height: {<<: *optional, type: number, unit: cm, range: [50, 250]}
  density: *optional
  prs_z: {<<: *optional, type: number, range: [-10, 10], description: the standardised polygenic score}
  prs_alpha:
    <<: *optional
    type: number
    range: [0, 1]
    applies: known(prs_z)
    description: the square root of the share of polygenic variance that the score explains

options:
  population: {default: uk, choices: [uk, australia, usa], description: whose incidence and mortality}
  incidence: {default: "", description: a CSV file of your own incidence rates}
  mortality: {default: "", description: a CSV file of your own death rates}
  targets: {default: marked, choices: [marked, all], description: the marked targets or every eligible woman}
  # The official web service's defaults from August 2021 to June 2026.
  sensitivity_BRCA1: &search {default: 0.89, description: the share of carriers whom a search of the gene finds}
  sensitivity_BRCA2: {<<: *search, default: 0.96}
  sensitivity_PALB2: {<<: *search, default: 0.92}
  sensitivity_CHEK2: {<<: *search, default: 0.98}
  sensitivity_ATM: {<<: *search, default: 0.94}
  sensitivity_BARD1: {<<: *search, default: 0.89}
  sensitivity_RAD51C: {<<: *search, default: 0.78}
  sensitivity_RAD51D: {<<: *search, default: 0.86}

numbers:
  predicts: breast_female
  end_age: 80
  at_risk:
    no mastectomy of both breasts: not mastectomy

  genes:
    BRCA1:
      <<: &gene
        source: >-
          Frequencies from the official web service (bws 70aa1e6). Relative risks from Lee 2022 Table 1 and
          Antoniou 2008 Table 7, via hbocrisk
        status: published
      frequency: 0.0006394
      ashkenazi_frequency: 0.008
      relative_risks:
        breast_female:
          20: exp(3.0146 + 0.02412 * age)
          30: exp(6.0707 - 0.07775 * age)
          40: exp(4.2511 - 0.03226 * age)
          50: exp(4.2086 - 0.03141 * age)
        ovary:
          30: exp(-3.55 + 0.1986 * age)
          40: exp(7.1776 - 0.06959 * age)
          50: exp(4.5236 - 0.01651 * age)
        breast_male: 8
        prostate: {0: 1.82, 65: 0.84}
        pancreas_female: &brca1_pancreas {0: 3.10, 65: 1.54}
        pancreas_male: *brca1_pancreas
    BRCA2:
      source: >-
        As for BRCA1; breast cancer from age 60 is from Ficorella 2024 via hbocrisk, taken as log-linear from
        9.05 at 60 to 3.38 at 70
      status: derived
      frequency: 0.00102
      ashkenazi_frequency: 0.006
      relative_risks:
        breast_female:
          20: exp(3.2153 - 0.008815 * age)
          30: exp(4.28945 - 0.04462 * age)
          40: exp(3.96865 - 0.0366 * age)
          50: exp(1.8169 + 0.006435 * age)
          60: exp(8.112099 - 0.0984889 * age)
          70: 3.38
        ovary:
          40: exp(-9.708 + 0.2427 * age)
          54: exp(6.50334 - 0.05751 * age)
          58: exp(11.3175 - 0.140513 * age)
          70: 4.4
        breast_male: 80
        prostate: {0: 7.33, 65: 3.39}
        pancreas_female: &brca2_pancreas {0: 5.54, 65: 1.61}
        pancreas_male: *brca2_pancreas
      variance_assumed:
        breast_female: {60: exp(-0.2606 + 0.04106 * age), 70: 13.0991}
    PALB2:
      <<: *gene
      frequency: 0.00064
      relative_risks:
        breast_female:
          {20: 9.1, 25: 8.97, 30: 8.85, 35: 8.54, 40: 8.02, 45: 7.31,
           50: 6.55, 55: 5.92, 60: 5.45, 65: 5.1, 70: 4.82, 75: 4.56}
        ovary: {30: 2.91}
        breast_male: {30: 7.34}
        pancreas_female: {30: 2.37}
        pancreas_male: {30: 2.37}
      variance_assumed: {breast_female: 1, breast_male: 1}
    CHEK2:
      <<: *gene
      frequency: 0.00373
      relative_risks:
        breast_female: {20: exp(1.6053 - 0.01483 * age)}
      variance_assumed: {breast_female: 1}
    ATM:
      <<: *gene
      frequency: 0.0018
      relative_risks:
        breast_female: {20: 2.10}
      variance_assumed: {breast_female: 1}
    BARD1:
      <<: *gene
      frequency: 0.00043
      relative_risks:
        breast_female: {20: 2.09}
      variance_assumed: {breast_female: 1}
    RAD51C:
      <<: *gene
      frequency: 0.00035
      relative_risks:
        breast_female: {20: 1.97}
        ovary: {30: exp(-1.7974 + 0.07631 * age), 60: exp(9.7592 - 0.1163 * age)}
      variance_assumed: {breast_female: 1}
    RAD51D:
      <<: *gene
      frequency: 0.00035
      relative_risks:
        breast_female: {20: 1.82}
        ovary: {30: exp(-2.88662 + 0.09656 * age), 58: exp(5.99144 - 0.05651 * age)}
      variance_assumed: {breast_female: 1}

  polygene: {source: the hypergeometric model as in hbocrisk, status: published, loci: 3}

  cancers:
    breast_female:
      source: Antoniou 2008 Table 6, via hbocrisk
      status: published
      diagnosis: breast
      sex: female
      variance: 4.83 - 0.05961 * age
      second: {diagnosis: contralateral, hazard_ratio: 0.5}
    breast_male:
      <<: &cancer {source: Antoniou 2008 via hbocrisk, status: published}
      diagnosis: breast
      sex: male
      variance: 1.96
    ovary: {<<: *cancer, diagnosis: ovarian, sex: female}
    prostate: {<<: *cancer, diagnosis: prostate, sex: male}
    pancreas_female: {<<: *cancer, diagnosis: pancreatic, sex: female}
    pancreas_male: {<<: *cancer, diagnosis: pancreatic, sex: male}

  populations:
    uk:
      source: >-
        England, from IARC's CI5plus and CI5 X, smoothed by birth decade. Female breast is hbocrisk's table
        (CI5plus and ONS, to 2017); ovary is scaled to CanRisk's baselines. Deaths in 2013 from IHME's GBD 2013
      status: derived
      incidence: incidence_uk.csv
      mortality: mortality_uk.csv
    australia:
      source: >-
        Five states, 1983-2012, from IARC's CI5plus and CI5 X, smoothed by birth decade. Deaths in 2013 from
        IHME's GBD 2013
      status: derived
      incidence: incidence_australia.csv
      mortality: mortality_australia.csv
    usa:
      source: >-
        SEER, white people, 1978-2012, from IARC's CI5plus and CI5 X, smoothed by birth decade. Deaths in 2013
        from IHME's GBD 2013
      status: derived
      incidence: incidence_usa.csv
      mortality: mortality_usa.csv

  risk_factors:
    menarche:
      <<: &factor
        source: Lee 2019 supplementary tables s2.1 to s2.10, via hbocrisk
        status: published
        cancer: breast_female
      categories:
        - {when: age_menarche < 11, share: 0.122, relative_risk: {20: 1.19}}
        - {when: age_menarche < 12, share: 0.216, relative_risk: {20: 1.09}}
        - {when: age_menarche < 13, share: 0.268, relative_risk: {20: 1.07}}
        - {when: age_menarche < 14, share: 0.215, relative_risk: 1}
        - {when: age_menarche < 15, share: 0.115, relative_risk: {20: 0.98}}
        - {when: age_menarche < 16, share: 0.044, relative_risk: {20: 0.92}}
        - {when: age_menarche >= 16, share: 0.019, relative_risk: {20: 0.82}}
    parity:
      <<: *factor
      categories:
        - {when: births == 0, share: 0.28, relative_risk: 1}
        - {when: births == 1, share: 0.16, relative_risk: {20: 0.87}}
        - {when: births == 2, share: 0.33, relative_risk: {20: 0.81}}
        - {when: births > 2, share: 0.23, relative_risk: {20: 0.71}}
    first_birth:
      <<: *factor
      categories:
        - {when: age_first_birth < 20, share: 0.12, relative_risk: 1}
        - {when: age_first_birth < 25, share: 0.23, relative_risk: {20: 1.01}}
        - {when: age_first_birth < 30, share: 0.23, relative_risk: {25: 1.11}}
        - {when: age_first_birth >= 30, share: 0.14, relative_risk: {30: 1.24}}
        - {share: 0.28, relative_risk: 1}  # no birth
    contraceptives:
      <<: *factor
      from_now: yes
      categories:
        - {when: oc_use == "never", share: 0.185, relative_risk: 1}
        - {when: oc_use == "former", share: 0.684, relative_risk: 1.12}
        - {when: oc_use == "current", share: 0.131, relative_risk: {0: 1.33, 50: 1.12}}
    hormone_therapy:
      <<: *factor
      from_now: yes
      for_years: 5
      categories:
        - {when: mht_use == "never" or mht_use == "former", share: 0.913, relative_risk: 1}
        - {when: mht_use == "current_estrogen", share: 0.010962, relative_risk: 1.57}
        - {when: mht_use == "current_other", share: 0.076038, relative_risk: 2.19}
    bmi:
      <<: *factor
      categories:
        - {when: bmi < 18.5, share: 0.033, relative_risk: {20: 1.28, 50: 1}}
        - {when: bmi < 25, share: 0.357, relative_risk: 1}
        - {when: bmi < 30, share: 0.358, relative_risk: {20: 0.92, 50: 1.13}}
        - {when: bmi >= 30, share: 0.252, relative_risk: {20: 0.74, 50: 1.25}}
    alcohol:
      <<: *factor
      categories:
        - {when: alcohol == 0, share: 0.106, relative_risk: 1}
        - {when: alcohol < 5, share: 0.307, relative_risk: {20: 1.01}}
        - {when: alcohol < 15, share: 0.276, relative_risk: {20: 1.03}}
        - {when: alcohol < 25, share: 0.133, relative_risk: {20: 1.13}}
        - {when: alcohol < 35, share: 0.08, relative_risk: {20: 1.21}}
        - {when: alcohol < 45, share: 0.036, relative_risk: {20: 1.32}}
        - {when: alcohol >= 45, share: 0.061, relative_risk: {20: 1.46}}
    menopause:
      <<: *factor
      categories:
        - {when: age_menopause < 40, share: 0.022, relative_risk: {39: 0.67}}
        - {when: age_menopause < 45, share: 0.07, relative_risk: {40: 0.73}}
        - {when: age_menopause < 50, share: 0.234, relative_risk: {45: 0.86}}
        - {when: age_menopause < 55, share: 0.533, relative_risk: 1}
        - {when: age_menopause >= 55, share: 0.14, relative_risk: {55: 1.12}}
    density:
      <<: *factor
      source: >-
        Relative risks as for the other factors. Shares by age from the Breast Cancer Surveillance Consortium's
        Risk Factors data (US mammograms of 2014-2017, ages 40 to 74; the end bands serve beyond them)
      status: derived
      categories:
        - when: density == "a"
          share: {0: 0.042, 45: 0.048, 50: 0.071, 55: 0.097, 60: 0.124, 65: 0.137, 70: 0.141}
          relative_risk: {20: 0.41, 50: 1}
        - when: density == "b"
          share: {0: 0.297, 45: 0.327, 50: 0.406, 55: 0.472, 60: 0.495, 65: 0.515, 70: 0.533}
          relative_risk: {20: 1, 50: 2.04}
        - when: density == "c"
          share: {0: 0.517, 45: 0.501, 50: 0.435, 55: 0.374, 60: 0.338, 65: 0.312, 70: 0.294}
          relative_risk: {20: 1.75, 50: 2.81}
        - when: density == "d"
          share: {0: 0.143, 45: 0.124, 50: 0.087, 55: 0.057, 60: 0.043, 65: 0.036, 70: 0.031}
          relative_risk: {20: 3.33, 50: 4.08}

  normal_risk_factors:
    height:
      source: Lee 2022, via hbocrisk
      status: published
      cancer: breast_female
      value: height
      mean: 162.81
      sd: 6.452
      log_relative_risk: 0.1013
      from_age: 20

  polygenic_score:
    source: Lee 2019 equations s1.13 and s1.14, via hbocrisk
    status: published
    cancer: breast_female
    z: prs_z
    alpha: prs_alpha

  pathology:
    source: Lee 2022 tables s3 and s4 and Mavaddat 2010 Table 2 (Breast Cancer Res 12:R28), via hbocrisk
    status: published
    cancer: breast_female
    er_negative: er_negative.csv
    triple_negative: triple_negative.csv
    cytokeratins:
      population: [0.62, 0.24, 0.14]
      BRCA1: [0.21, 0.30, 0.49]

# Each woman is alone, and of this age in 2025.
examples:
  - source: CanRisk 7.3.2, risks of women without family data and its UK baselines
    origin: outside
    table: examples_canrisk.csv
    tolerance: 0.03
  - &lone
    source: CanRisk 7.3.2, a woman of 64 without family data
    origin: outside
    inputs: {age: 64}
    horizon: 1
    output: p_BRCA1
    expect: 0.0004080
    tolerance: 0.08
  - {<<: *lone, output: p_BRCA2, expect: 0.0010558}
  - {source: every category of every risk factor, origin: snapshot, table: examples_factors.csv}
  - source: the UK's mortality
    origin: snapshot
    inputs: {age: 40}
    horizon: 40
    kind: absolute
    expect: 0.103371
