simulate: {cohort: ovarian, size: 300}
outcome: {status: case, event: [1], censored: [0]}
method: clyde
spec: {outcome: ovarian_cancer}
settings:
  site: site
  strata: {of: age, bands: [under 50, from 50]}
  terms: {age: {}}
  chains: 2
  draws: 400
