# A small model with every distribution. benchmarks/clyde_reference.py simulated the women and ran JAGS.
data: women.csv
simulated: true
outcome: {status: case, event: [1], censored: [0]}
method: clyde
spec:
  name: small
  outcome: ovarian_cancer
  inputs:
    age: {unknown: refuse}
    endometriosis: {unknown: average}
    root_oc: {type: number, range: [0, 30], unknown: average}
    births: {unknown: average}
    age_menarche: {unknown: average}
    rs1243180: {type: count, range: [0, 2], unknown: average}
settings:
  chains: 2
  warmup: 100
  draws: 1500
  site: site
  strata: {of: age, bands: [under 50, from 50]}
  cohort: {of: birth_year, bands: [under 1945, from 1945, from 1960]}
  terms: {age: {}, endometriosis: {}, root_oc: {}, births: {}, age_menarche: {}}
  matched: [age]
  by_cohort: [root_oc]
  snps: {rs1243180: 0.3 (0 to 0.6)}
  covariates:
    rs1243180: {distribution: genotype, given: [site], mass: 20}
    endometriosis: {distribution: bernoulli, given: [site]}
    ever_oc: {distribution: bernoulli, given: [endometriosis]}
    root_oc: {distribution: gaussian, when: ever_oc, lower: 0, given: [endometriosis]}
    pregnancies: {distribution: poisson, given: [endometriosis, age]}
    births: {distribution: binomial, trials: pregnancies}
    age_menarche: {distribution: student_t, lower: 8.5, upper: 17.5, given: [endometriosis]}
