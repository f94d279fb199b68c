name: gail
title: Gail model (NCI Breast Cancer Risk Assessment Tool)
engine: relative_risk
citation: >-
  Gail MH, Brinton LA, Byar DP, et al. J Natl Cancer Inst 1989;81:1879-86, with the later extensions by race
  and ethnicity. The figures and rules are those of the R package BCRA 2.1.2.
outcome: breast_cancer
kind: absolute
notes:
  - >-
    Risks of invasive breast cancer equal those of BCRA 2.1.2 to 1e-9 for 1,500 women from all of its 11 groups,
    and the women whom BCRA rejects get a reason.
  - >-
    An unknown answer counts as the level of lowest risk, as the model's authors chose, and not as the average.
    A cohort that lacks an input therefore gets risks that are too low.
  - >-
    American Indian women and those of other or unknown race get the figures for white women. Hispanic means
    born in the US, and Asian means an origin other than those listed.

scope:
  aged 20 to 89: 20 <= age < 90
  female: sex == 'female'
  no earlier breast cancer: not prior_breast_cancer
  no mastectomy on both sides: not mastectomy
  no LCIS: biopsy_result != 'lcis'
  a biopsy result needs a recorded biopsy: unknown(biopsy_result) or fill(biopsies, 0) > 0
  an age at first birth needs a birth: unknown(age_first_birth) or births > 0
  menarche by the age at entry: age_menarche <= age
  # The model for black women does not read the first birth.
  first birth between menarche and entry: fill(race == 'black', no) or age_menarche <= age_first_birth <= age

inputs:
  age: {unknown: refuse}
  race: {unknown: rule, rule: the figures for white women used}
  relatives_breast: {unknown: rule, rule: counted as none}
  biopsies: {unknown: rule, rule: counted as none}
  biopsy_result: {unknown: rule, rule: no adjustment for atypia, applies: "fill(biopsies, 0) > 0"}
  age_menarche: {unknown: rule, rule: counted as 14 or later, monotone: decreasing}
  births: {unknown: rule, rule: counted as having given birth, applies: unknown(age_first_birth)}
  age_first_birth: {unknown: rule, rule: counted as under 20, applies: births > 0}
  sex: {unknown: in_scope}
  prior_breast_cancer: {unknown: in_scope}
  mastectomy: {unknown: in_scope}

numbers:
  strata:
    of: race
    groups:
      white: [white, american_indian, other]
      black: [black]
      hispanic: [hispanic]
      foreign: [hispanic_foreign_born]
      asian: [asian, chinese, japanese, filipino, hawaiian, pacific_islander]
    unknown: white

  derived:
    rate_group:
      of: race
      groups:
        white: [white, american_indian, other]
        black: [black]
        hispanic: [hispanic]
        hispanic_foreign_born: [hispanic_foreign_born]
        chinese: [chinese]
        japanese: [japanese]
        filipino: [filipino]
        hawaiian: [hawaiian]
        pacific_islander: [pacific_islander]
        other_asian: [asian]
      unknown: white
    latina: rate_group in ['hispanic', 'hispanic_foreign_born']
    biopsy_score: min(fill(biopsies, 0), 2 - latina)
    menarche_score: min(fill((age_menarche < 14) + (age_menarche < 12), 0), 2 - (rate_group == 'black'))
    relatives_score: min(fill(relatives_breast, 0), 1 + (rate_group in ['white', 'black']))
    # Each step in the age at first birth adds 1, and having no births scores 2.
    birth_steps: (age_first_birth >= 20) + (age_first_birth >= 25) * (1 - latina) + (age_first_birth >= 30)
    birth_score: fill(birth_steps, 2 * (births == 0), 0)

  effects:
    - source: BCRA 2.1.2, relative.risk
      status: published
      scale: log
      terms:
        biopsies:
          of: biopsy_score
          effect: {white: 0.5292641686, black: 0.1822121131, hispanic: 0.0970783641, foreign: 0.4798624017,
                   asian: 0.55263612260619}
        menarche:
          of: menarche_score
          effect: {white: 0.0940103059, black: 0.2672530336, hispanic: 0, foreign: 0.2593922322,
                   asian: 0.07499257592975}
        first_birth:
          of: birth_score
          effect: {white: 0.2186262218, black: 0, hispanic: 0.2318368334, foreign: 0.4669246218,
                   asian: 0.27638268294593}
        relatives:
          of: relatives_score
          effect: {white: 0.9583027845, black: 0.4757242578, hispanic: 0.166685441, foreign: 0.9076679727,
                   asian: 0.79185633720481}
        biopsies_from_50:
          of: biopsy_score
          when: age >= 50
          effect: {white: -0.288042483, black: -0.1119411682, hispanic: 0, foreign: 0, asian: 0}
        first_birth_by_relatives:
          of: birth_score
          times: relatives_score
          effect: {white: -0.1908113865, black: 0, hispanic: 0, foreign: 0, asian: 0}
    - source: BCRA 2.1.2, recode.check
      status: published
      scale: ratio
      terms:
        atypia:
          of: biopsy_result == 'atypia'
          when: known(biopsy_result)
          levels: {no: 0.93, yes: 1.82}

  update_at: [50]
  integration: exact
  standardise: attributable

  attributable:
    source: BCRA 2.1.2, absolute.risk
    status: published
    fraction: 1 - remainder
    table:
      - [stratum, from_age, to_age, remainder]
      - [white, 20, 90, 0.5788413]
      - [black, 20, 50, 0.7294988]
      - [black, 50, 90, 0.74397137]
      - [hispanic, 20, 50, 0.749294788397]
      - [hispanic, 50, 90, 0.778215491668]
      - [foreign, 20, 50, 0.428864989813]
      - [foreign, 50, 90, 0.450352338746]
      - [asian, 20, 50, 0.47519806426735]
      - [asian, 50, 90, 0.50316401683903]

  incidence:
    source: BCRA 2.1.2, absolute.risk (for white women, the incidence of 1983-87)
    status: published
    per: 1
    table: rates.csv
    rate: incidence

  competing:
    death:
      source: BCRA 2.1.2, absolute.risk
      status: published
      per: 1
      table: rates.csv
      rate: mortality

examples:
  - {source: BCRA 2.1.2, origin: outside, unit: percent, table: examples.csv}
