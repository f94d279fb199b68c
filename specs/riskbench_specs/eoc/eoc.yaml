name: eoc
title: Epithelial ovarian cancer, from risk factors and 17 SNPs (Clyde 2016)
engine: logistic
citation: >-
  Clyde MA, et al. Risk prediction for epithelial ovarian cancer in 11 United States-based case-control
  studies: incorporation of epidemiologic risk factors and 17 confirmed genetic loci. Am J Epidemiol 2016.
outcome: ovarian_cancer
kind: score
caveat: >-
  This score is a log odds without an intercept, and compares women only within one age group, under 50 or
  from 50. The paper leaves the coding of hormone therapy and hysterectomy in doubt, which matters most under 50.
notes:
  - >-
    The coefficients are the medians of Table 4. The paper has no worked example, so the external examples
    are its own log odds ratios, as contrasts between two women. They show that the table was typed and coded
    as described, and not that the authors' program would agree.
  - >-
    Table 4's five rows on hormone therapy and hysterectomy can be read in three ways, and the paper does not
    settle which is meant. For estrogen after a hysterectomy, under 50, the odds ratio is 0.11, 0.25 or 1.08
    under readings A, B and C. The default is C, which follows the Methods. A woman whose terms depend on the
    reading has a note.
  - >-
    Contraceptive use enters as the square root of months. Age at the last birth and breastfeeding apply only
    to mothers, and are not centred, since the paper mentions no centring. If the authors did centre that
    age, the contrast between mothers and others is off by about 0.44 under 50 and 0.15 from 50.
  - >-
    An unknown input is averaged on the odds scale over the training controls of Table 2, given what is known
    of the woman and never her outcome. Table 2 pools all ages, so its counts of hormone therapy, hysterectomy
    and menopause are divided at 50 with the help of NHANES. Apart from that, and from births and breastfeeding,
    the inputs are taken to be independent of each other and of age.
  - >-
    Controls were matched on age, so the age term is not the effect of age. The paper's AUC of 0.664 includes
    age and study site, which alone give 0.563; an AUC within sites and age groups is lower.

scope:
  women: sex == "female"
  aged 30 or more: age >= 30
  non-Hispanic white: race == "white"
  at least one ovary: not oophorectomy
  no earlier ovarian cancer: not prior_ovarian_cancer
  no other earlier cancer: not prior_breast_cancer and not prior_cancer

inputs:
  age: {unknown: refuse}
  sex: {unknown: in_scope}
  race: {unknown: in_scope}
  oophorectomy: {unknown: in_scope}
  prior_ovarian_cancer: {unknown: in_scope}
  prior_breast_cancer: {unknown: in_scope}
  prior_cancer: {type: yes_no, unknown: in_scope, description: any cancer but non-melanoma skin cancer}
  relatives_ovarian: {unknown: average, monotone: increasing}
  relatives_breast: {unknown: average, monotone: increasing}
  endometriosis: {unknown: average, monotone: increasing}
  tubal_ligation: {unknown: average, monotone: decreasing}
  bmi: {unknown: average, monotone: increasing}
  aspirin: {unknown: average, description: regular use by dose}
  age_menarche: {unknown: average}
  postmenopausal: {unknown: average, monotone: increasing}
  hysterectomy: {unknown: average, description: more than a year earlier}
  mht: {unknown: average, description: menopausal hormone therapy; estrogen means unopposed estrogen only}
  ever_mht: {type: yes_no, unknown: average, optional: yes, applies: no, description: where the type is unknown}
  oc_months: {unknown: average, monotone: decreasing, applies: "fill(ever_oc, yes)"}
  ever_oc: {unknown: average, optional: yes, applies: no}
  births: {unknown: average}
  pregnancies: {unknown: average}
  age_last_birth: {unknown: average, applies: births > 0}
  breastfeeding_months: {unknown: average, applies: births > 0 and ever_breastfed}
  ever_breastfed: {unknown: average, optional: yes, applies: no}
  rs1243180: &snp {type: number, unit: minor alleles, range: [0, 2], unknown: average}
  rs2072590: *snp
  rs11782652: *snp
  rs10088218: *snp
  rs757210: *snp
  rs9303542: *snp
  rs7651446: *snp
  rs3814113: *snp
  rs8170: *snp
  rs10069690: *snp
  rs56318008: *snp
  rs58722170: *snp
  rs17329882: *snp
  rs116133110: *snp
  rs635634: *snp
  chr17_29181220: *snp
  rs183211: *snp

options:
  hormone_reading:
    default: C
    choices: [A, B, C]
    description: >-
      A takes Table 4's labels as five separate groups. B adds the two rows with hysterectomy to the main
      effects. C, as the Methods, also takes "other" as any therapy, and estrogen as an increment on it.

numbers:
  derived:
    ovarian_history: relatives_ovarian > 0
    breast_history: relatives_breast > 0
    used_oc: fill(oc_months > 0, ever_oc)
    may_be_mother: fill(births, pregnancies, 1) > 0
    breastfed: may_be_mother and fill(breastfeeding_months > 0, ever_breastfed)
    mother: may_be_mother and (births > 0 or known(age_last_birth) or breastfed)
    non_full_term: max(pregnancies - births, 0)
  strata: {of: age, bands: [under 50, from 50]}

  flags:
    the terms for hormone therapy depend on how Table 4 is read: >-
      fill(mht == "estrogen" or (mht == "other" and hysterectomy), known(mht) or ever_mht, yes)
    fewer pregnancies than births, so no other pregnancy counted: pregnancies < births
    no birth, so age at last birth and breastfeeding ignored: >-
      not mother and (known(age_last_birth) or breastfeeding_months > 0 or ever_breastfed)
    ever_oc disagrees with oc_months, which was used: ever_oc != used_oc
    ever_breastfed disagrees with breastfeeding_months, which was used: mother and ever_breastfed != breastfed

  effects:
    source: Clyde 2016, Table 4, medians with 95% intervals
    status: published
    scale: log
    terms:
      age:
        effect: {under 50: 0.0308 (0.0117 to 0.0438), from 50: -0.0067 (-0.0205 to 0.0014)}
      aspirin:
        levels:
          none: reference
          high: {under 50: 0.05 (-0.4624 to 0.6254), from 50: -0.1223 (-0.3517 to 0.062)}
          low: {under 50: -0.3338 (-1.6847 to 0.747), from 50: -0.2982 (-0.5838 to -0.0262)}
      bmi:
        effect: {under 50: 0.0252 (0.0148 to 0.0381), from 50: 0.0023 (-0.0059 to 0.0087)}
      breastfeeding_months:
        when: breastfed
        effect: {under 50: -0.0079 (-0.0166 to 0.0001), from 50: -0.0091 (-0.0149 to -0.0035)}
      breastfed:
        effect: {under 50: -0.3251 (-0.5537 to -0.0882), from 50: -0.0342 (-0.1658 to 0.0889)}
      endometriosis:
        effect: {under 50: 0.5193 (0.2967 to 0.7637), from 50: 0.2347 (0.0645 to 0.4095)}
      breast_history:
        effect: {under 50: 0.317 (0.0885 to 0.5534), from 50: 0.1663 (0.0537 to 0.2902)}
      ovarian_history:
        effect: {under 50: 1.3687 (0.9383 to 1.7791), from 50: 0.4949 (0.2625 to 0.7273)}
      hysterectomy:
        of: hysterectomy and (hormone_reading != "A" or mht == "none")
        effect: {under 50: -0.7656 (-1.2045 to -0.3448), from 50: -0.0592 (-0.2585 to 0.1699)}
      age_last_birth:
        when: mother
        effect: {under 50: -0.0148 (-0.0289 to -0.0024), from 50: -0.005 (-0.0108 to 0.0017)}
      age_menarche:
        effect: {under 50: -0.0891 (-0.1389 to -0.0373), from 50: 0.0067 (-0.0259 to 0.0315)}
      postmenopausal:
        effect: {under 50: 0.1161 (-0.18 to 0.3834), from 50: 0.0955 (-0.0744 to 0.2697)}
      estrogen:
        of: mht == "estrogen" and (hormone_reading != "A" or not hysterectomy)
        effect: {under 50: 1.5661 (0.992 to 1.8842), from 50: -0.1107 (-0.3277 to 0.1101)}
      estrogen_and_hysterectomy:
        of: mht == "estrogen" and hysterectomy
        effect: {under 50: -2.1774 (-2.7231 to -1.5081), from 50: 0.2408 (-0.027 to 0.4781)}
      mht:
        of: mht != "none" if hormone_reading == "C" else mht == "other"
        when: hormone_reading != "A" or not hysterectomy
        effect: {under 50: 0.1682 (-0.2312 to 0.482), from 50: -0.182 (-0.3235 to -0.0267)}
      mht_and_hysterectomy:
        of: hysterectomy and (mht != "none" if hormone_reading == "C" else mht == "other")
        effect: {under 50: 1.2814 (-0.1834 to 2.5757), from 50: 0.0166 (-0.3454 to 0.5927)}
      used_oc:
        effect: {under 50: -0.219 (-0.4963 to -0.0029), from 50: -0.0069 (-0.1703 to 0.1463)}
      root_oc_months:
        of: sqrt(oc_months)
        when: used_oc
        effect: {under 50: -0.1275 (-0.1521 to -0.1008), from 50: -0.0546 (-0.0756 to -0.0374)}
      non_full_term:
        effect: {under 50: -0.1005 (-0.2088 to 0.0233), from 50: -0.0719 (-0.1144 to -0.034)}
      births:
        effect: {under 50: -0.1227 (-0.203 to -0.0463), from 50: -0.0644 (-0.1188 to -0.0166)}
      tubal_ligation:
        effect: {under 50: -0.4349 (-0.6769 to -0.2126), from 50: -0.2668 (-0.4027 to -0.1423)}
      rs1243180:
        effect: {under 50: 0.1089 (-0.0116 to 0.2168), from 50: 0.1499 (0.0806 to 0.2232)}
      rs2072590:
        effect: {under 50: 0.1653 (0.0695 to 0.2806), from 50: 0.1342 (0.0629 to 0.2034)}
      rs11782652:
        effect: {under 50: 0.0686 (-0.0858 to 0.2117), from 50: 0.0765 (-0.037 to 0.1985)}
      rs10088218:
        effect: {under 50: -0.1946 (-0.3243 to -0.0688), from 50: -0.1644 (-0.2719 to -0.0647)}
      rs757210:
        effect: {under 50: 0.0275 (-0.0711 to 0.1192), from 50: 0.0757 (0.0048 to 0.1472)}
      rs9303542:
        effect: {under 50: 0.1151 (0.003 to 0.216), from 50: 0.1857 (0.1078 to 0.2599)}
      rs7651446:
        effect: {under 50: 0.266 (0.0877 to 0.4144), from 50: 0.2974 (0.1702 to 0.4162)}
      rs3814113:
        effect: {under 50: -0.1142 (-0.2172 to -0.0052), from 50: -0.1719 (-0.2483 to -0.1062)}
      rs8170:
        effect: {under 50: 0.0368 (-0.0851 to 0.1388), from 50: 0.0771 (-0.0028 to 0.161)}
      rs10069690:
        effect: {under 50: 0.0236 (-0.1049 to 0.115), from 50: 0.1044 (0.0332 to 0.1843)}
      rs56318008:
        effect: {under 50: 0.1816 (0.0705 to 0.3095), from 50: 0.1825 (0.0862 to 0.2661)}
      rs58722170:
        effect: {under 50: -0.028 (-0.1337 to 0.0807), from 50: 0.0156 (-0.0587 to 0.0929)}
      rs17329882:
        effect: {under 50: 0.11 (-0.0026 to 0.2086), from 50: 0.1441 (0.0749 to 0.2237)}
      rs116133110:
        effect: {under 50: -0.0788 (-0.1743 to 0.0271), from 50: -0.085 (-0.1608 to -0.0139)}
      rs635634:
        effect: {under 50: 0.0644 (-0.0627 to 0.1807), from 50: 0.071 (-0.0135 to 0.1492)}
      chr17_29181220:
        effect: {under 50: -0.0946 (-0.2029 to 0.0192), from 50: -0.1193 (-0.1914 to -0.0463)}
      rs183211:
        effect: {under 50: 0.1355 (0.0323 to 0.2447), from 50: 0.0989 (0.0318 to 0.162)}

  population:
    ovarian_history:
      <<: &counted {source: "Clyde 2016, Table 2, training controls with a known value", status: derived}
      shares: {no: 6987, yes: 202}
    breast_history: {<<: *counted, shares: {no: 6208, yes: 1073}}
    endometriosis: {<<: *counted, shares: {no: 6647, yes: 585}}
    tubal_ligation: {<<: *counted, shares: {no: 5109, yes: 1585}}
    aspirin: {<<: *counted, shares: {none: 3786, low: 186, high: 247}}
    postmenopausal:
      <<: &divided
        source: >-
          Clyde 2016, Table 2, training controls with a known value. The 33% who are under 50 (Table 4) have the
          shares of such women in NHANES 2001-2006, and the rest of each count is from 50.
        status: derived
      table:
        - [from_age, to_age, postmenopausal, share]
        - [0, 50, no, 1905]
        - [0, 50, yes, 511]
        - [50, 126, no, 689]
        - [50, 126, yes, 4307]
    hysterectomy:
      <<: *divided
      table:
        - [from_age, to_age, hysterectomy, share]
        - [0, 50, no, 2250]
        - [0, 50, yes, 175]
        - [50, 126, no, 4174]
        - [50, 126, yes, 840]
    used_oc: {<<: *counted, shares: {no: 2176, yes: 5341}}
    hormones:
      <<: *divided
      of: [mht, ever_mht]
      table:  # 2,938 users, divided as are the 2,569 whose type is known, of whom 833 took estrogen only
        - [from_age, to_age, mht, ever_mht, share]
        - [0, 50, none, no, 2240]
        - [0, 50, estrogen, yes, 52]
        - [0, 50, other, yes, 146]
        - [50, 126, none, no, 2300]
        - [50, 126, estrogen, yes, 900.6]
        - [50, 126, other, yes, 1839.4]
    parity:
      source: Clyde 2016, Table 2, training controls; the distributions are assumed from their means and SDs
      status: assumed
      of: [mother, breastfed, births, non_full_term, pregnancies]
      table: births.csv
    bmi:  # 26.44 (6.11)
      <<: &normal
        source: Gaussian quadrature of a normal distribution with the controls' mean and SD in Table 2
        status: assumed
      shares: {15.857: 1, 26.44: 4, 37.023: 1}
    age_menarche: {<<: *normal, shares: {9.929: 1, 12.7: 4, 15.471: 1}}  # 12.7 (1.6)
    age_last_birth: {<<: *normal, shares: {20.974: 1, 30.5: 4, 40.026: 1}}  # 30.5 (5.5), among mothers
    oc_months:  # 74.7 (69.4), among users
      <<: &gamma
        source: Gaussian quadrature of a gamma distribution with the controls' mean and SD in Table 2
        status: assumed
      shares: {6.863: 0.20571, 51.328: 0.54440, 168.78: 0.23674, 409.94: 0.01314}
    breastfeeding_months:  # 14.2 (16.3), among those who breastfed
      <<: *gamma
      shares: {5.677: 0.75649, 38.339: 0.23565, 110.85: 0.00786}
    rs1243180: {<<: *counted, shares: {0: 2770, 1: 2313, 2: 523}}
    rs2072590: {<<: *counted, shares: {0: 2652, 1: 2414, 2: 546}}
    rs11782652: {<<: *counted, shares: {0: 4839, 1: 734, 2: 25}}
    rs10088218: {<<: *counted, shares: {0: 4198, 1: 1306, 2: 105}}
    rs757210: {<<: *counted, shares: {0: 2230, 1: 2599, 2: 762}}
    rs9303542: {<<: *counted, shares: {0: 2982, 1: 2219, 2: 407}}
    rs7651446: {<<: *counted, shares: {0: 5070, 1: 527, 2: 15}}
    rs3814113: {<<: *counted, shares: {0: 2597, 1: 2421, 2: 594}}
    rs8170: {<<: *counted, shares: {0: 3703, 1: 1735, 2: 174}}
    rs10069690: {<<: *counted, shares: {0: 3061, 1: 2147, 2: 351}}
    rs56318008: {<<: *counted, shares: {0: 4152, 1: 1353, 2: 106}}
    rs58722170: {<<: *counted, shares: {0: 3403, 1: 1941, 2: 267}}
    rs17329882: {<<: *counted, shares: {0: 3317, 1: 1989, 2: 305}}
    rs116133110: {<<: *counted, shares: {0: 2702, 1: 2337, 2: 572}}
    rs635634: {<<: *counted, shares: {0: 3597, 1: 1803, 2: 211}}
    chr17_29181220: {<<: *counted, shares: {0: 2916, 1: 2241, 2: 454}}
    rs183211: {<<: *counted, shares: {0: 3241, 1: 2051, 2: 319}}

development:
  source: Clyde 2016, Table 2, training set; controls / cases
  size: 12248
  events: 4662
  characteristics:
    age: {mean (SD): 56.2 (11.6) / 57.58 (10.9)}
    relatives_ovarian: {any: 3% / 5%, unknown: 5% / 6%}
    relatives_breast: {any: 14% / 16%, unknown: 4% / 5%}
    endometriosis: {yes: 8% / 10%, unknown: 5% / 8%}
    tubal_ligation: {yes: 21% / 15%, unknown: 12% / 7%}
    bmi: {mean (SD): 26.44 (6.11) / 26.82 (6.42), unknown: 5% / 6%}
    aspirin: {none: 50% / 50%, low: 2% / 1%, high: 3% / 2%, unknown: 44% / 46%}
    age_menarche: {mean (SD): 12.7 (1.6) / 12.6 (1.5), unknown: 1% / 2%}
    postmenopausal: {yes: 64% / 69%, unknown: 2% / 2%}
    hysterectomy: {yes: 13% / 16%, unknown: 2% / 13%}
    mht: {any: 39% / 41%, estrogen: 11% / 14%, unknown: 6% / 10%}
    ever_oc: {yes: 70% / 59%, unknown: 1% / 1%}
    oc_months: {mean (SD) among users: 74.7 (69.4) / 58.3 (61.3), unknown: 1% / 2%}
    births: {mean (SD): 2.2 (1.5) / 1.9 (1.6), unknown: 1% / 1%}
    pregnancies: {mean (SD): 3.2 (1.7) / 3.0 (1.7), unknown: 1% / 1%}
    age_last_birth: {mean (SD): 30.5 (5.5) / 29.5 (5.6), unknown: 8% / 9%}
    ever_breastfed: {yes: 43% / 32%, unknown: 16% / 13%}
    breastfeeding_months: {mean (SD) among those who did: 14.2 (16.3) / 11.6 (15.8), unknown: 16% / 13%}

examples:
  - {source: "Clyde 2016, Table 4", origin: outside, unit: log, table: examples_risk_factors.csv}
  - {source: "Clyde 2016, Table 4", origin: outside, unit: log, table: examples_snps.csv}
  - source: Clyde 2016, Table 4
    origin: outside
    unit: log
    options: {hormone_reading: A}
    table: examples_hormones.csv
  - source: Clyde 2016, Table 4, age under 50
    origin: outside
    unit: log
    inputs: {age: 41}
    versus: {age: 40}
    expect: 0.0308
  - source: Clyde 2016, Table 4, age from 50
    origin: outside
    unit: log
    inputs: {age: 51}
    versus: {age: 50}
    expect: -0.0067
  - source: Clyde 2016, Table 4 with the square root of the Methods, -0.219 - 0.1275 x 10
    origin: outside
    unit: log
    inputs: {age: 45, oc_months: 100}
    versus: {oc_months: 0}
    expect: -1.4940
  - source: Clyde 2016, Table 4 coded as the Methods list the terms, the sum of all five rows
    origin: outside
    unit: log
    inputs: {age: 45, mht: estrogen, hysterectomy: yes}
    versus: {mht: none, hysterectomy: no}
    expect: 0.0727
  - {source: A woman of whom only age is known, origin: snapshot, inputs: {age: 45}, expect: -0.074025879}
  - {source: A woman of whom only age is known, origin: snapshot, inputs: {age: 60}, expect: -0.528244584}
