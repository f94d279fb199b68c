title: The ovarian cancer model in a simulated consortium's export
note: These women are simulated, and the cases were drawn from eoc, so that model fits by construction.
data: cohort.csv
simulated: true
id: ocac_id
read: {missing: [-9]}
outcome: {status: status, event: [1], censored: [0]}
include: {invasive cases and controls: status != 2}
inputs:
  age: {expression: floor((reference_date - birth_date) / 365.25)}
  race: {column: ethnicity, codes: {1: white, 2: hispanic, 3: black, 4: asian}}
  prior_cancer: {expression: earlier_cancer == 1}
  oophorectomy: {expression: ovaries == 0}
  hysterectomy: {expression: had_hysterectomy == 1 and reference_date - hysterectomy_date > 365}
  bmi: {expression: weight_kg / (height_cm / 100) ** 2}
  ever_mht: {expression: hormones == 1}
  mht: {column: hormone_type, codes: {0: none, 1: estrogen, 2: other}}
  aspirin: {column: aspirin_dose, codes: {0: none, 1: low, 2: high}}
  tubal_ligation: {expression: tubes_tied == 1}
models:
  eoc: {model: eoc}
strata: [study]
