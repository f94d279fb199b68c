# Clyde's method, on a case-control study simulated from the published model:
#   riskbench fit examples/fit-eoc.yaml --out eoc-refitted.yaml
# The paper had 15,305 women. To fit your own, replace `simulate` with `data`.
simulate: {cohort: ovarian, size: 4000, seed: 1}
id: id
outcome: {status: case, event: [1], censored: [0]}
seed: 1

# Table 3 models each step of a category, and we model durations by their square roots.
inputs:
  any_ovarian: {expression: relatives_ovarian > 0}
  any_breast: {expression: relatives_breast > 0}
  any_aspirin: {expression: aspirin != "none"}
  high_dose: {expression: aspirin == "high"}
  estrogen_only: {expression: mht == "estrogen"}
  root_oc: {expression: sqrt(oc_months)}
  root_breastfeeding: {expression: sqrt(breastfeeding_months)}

method: clyde
parent: eoc   # gives the inputs, the scope, the two age groups, and derived variables such as `mother`
spec:
  name: eoc-refitted
  title: The ovarian cancer model, refitted to simulated women

validation:
  training: 0.8
  calibration_groups: {width: 0.1}
  subgroups:
    - {column: age, bands: [50]}

settings:
  chains: 4
  warmup: 100
  draws: 400

  site: site
  cohort: {of: birth_year, bands: [under 1930, from 1930, from 1940, from 1950, from 1960]}

  terms:
    age: {}
    aspirin: {reference: none}
    bmi: {}
    breastfeeding_months: {when: breastfed}
    breastfed: {}
    endometriosis: {}
    breast_history: {}
    ovarian_history: {}
    hysterectomy: {}
    age_last_birth: {when: mother}
    age_menarche: {}
    postmenopausal: {}
    estrogen: {of: mht == "estrogen"}
    estrogen_and_hysterectomy: {of: mht == "estrogen" and hysterectomy}
    mht: {of: mht != "none"}
    mht_and_hysterectomy: {of: mht != "none" and hysterectomy}
    used_oc: {}
    root_oc_months: {of: sqrt(oc_months), when: used_oc}
    non_full_term: {}
    births: {}
    tubal_ligation: {}
  matched: [age]
  by_cohort: [used_oc, root_oc_months, mht, estrogen, mht_and_hysterectomy, estrogen_and_hysterectomy]

  # The paper took each prior from other genetic studies. Those are in its web tables, which were not
  # available, so this one says only that a common allele has a small effect.
  snps:
    rs1243180: &small 0 (-0.4 to 0.4)
    rs2072590: *small
    rs11782652: *small
    rs10088218: *small
    rs757210: *small
    rs9303542: *small
    rs7651446: *small
    rs3814113: *small
    rs8170: *small
    rs10069690: *small
    rs56318008: *small
    rs58722170: *small
    rs17329882: *small
    rs116133110: *small
    rs635634: *small
    chr17_29181220: *small
    rs183211: *small

  # Table 3, in its order.
  covariates:
    rs1243180: &genotype {distribution: genotype, given: [site], mass: 1000}
    rs2072590: *genotype
    rs11782652: *genotype
    rs10088218: *genotype
    rs757210: *genotype
    rs9303542: *genotype
    rs7651446: *genotype
    rs3814113: *genotype
    rs8170: *genotype
    rs10069690: *genotype
    rs56318008: *genotype
    rs58722170: *genotype
    rs17329882: *genotype
    rs116133110: *genotype
    rs635634: *genotype
    chr17_29181220: *genotype
    rs183211: *genotype
    any_ovarian: {distribution: bernoulli, given: [site]}
    relatives_ovarian: {equals: any_ovarian}
    any_breast: {distribution: bernoulli, given: [any_ovarian, site]}
    relatives_breast: {equals: any_breast}
    endometriosis: {distribution: bernoulli, given: [cohort, age, site]}
    postmenopausal: {distribution: bernoulli, given: [alcohol, smoking, age, site]}
    tubal_ligation: {distribution: bernoulli, given: [endometriosis, education, age, cohort, site]}
    hysterectomy:
      distribution: bernoulli
      given: [endometriosis, tubal_ligation, any_breast, any_ovarian, age, cohort, site]
    height_cm: {distribution: gaussian, given: [site, cohort]}
    weight_kg: {distribution: gaussian, given: [site, cohort, height_cm, age, smoking, education]}
    bmi: {equals: weight_kg / (height_cm / 100) ** 2}
    any_aspirin: {distribution: bernoulli, given: [site, cohort, age, smoking, bmi]}
    high_dose: {distribution: bernoulli, when: any_aspirin}
    aspirin: {equals: '"none" if not any_aspirin else "high" if high_dose else "low"'}
    ever_mht:
      distribution: bernoulli
      given: &hormones [postmenopausal, hysterectomy, education, age, cohort, site]
    estrogen_only: {distribution: bernoulli, when: ever_mht, given: *hormones}
    mht: {equals: '"none" if not ever_mht else "estrogen" if estrogen_only else "other"'}
    age_menarche: {distribution: student_t, lower: 7, upper: 22, given: [age, cohort, site]}
    ever_oc: {distribution: bernoulli, given: [cohort, site]}
    root_oc: {distribution: gaussian, when: ever_oc, lower: 0, given: [age, cohort, site]}
    oc_months: {equals: root_oc ** 2}
    pregnancies:
      distribution: poisson
      given: &fertility
        [hysterectomy, tubal_ligation, ever_oc, endometriosis, education, smoking, alcohol, age, cohort, site]
    births: {distribution: binomial, trials: pregnancies, given: *fertility}
    age_last_birth:
      distribution: gaussian
      when: births > 0
      lower: 12
      upper: age
      given: [pregnancies, age_menarche, smoking, education, age, cohort, site]
    ever_breastfed:
      distribution: bernoulli
      when: births > 0
      given: [pregnancies, smoking, education, cohort, site]
    root_breastfeeding:
      distribution: gaussian
      when: ever_breastfed
      lower: 0
      given: [pregnancies, smoking, education, age, cohort, site]
    breastfeeding_months: {equals: root_breastfeeding ** 2}
