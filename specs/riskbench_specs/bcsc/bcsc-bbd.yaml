name: bcsc-bbd
title: BCSC model with breast density and benign breast disease (version 2)
engine: relative_risk
citation: >-
  Tice JA, Miglioretti DL, Li CS, Vachon CM, Gard CC, Kerlikowske K. Breast density and benign breast disease:
  risk assessment to identify women at high risk of breast cancer. J Clin Oncol 2015;33:3137.
outcome: breast_cancer
kind: absolute
horizons: [5, 10]
caveat: >-
  Individual risks are a reconstruction. The BCSC's standardisation tables are not public, so these risks will
  differ somewhat from the official calculator's.
notes:
  - >-
    With density, family history and biopsy unknown, the risks of invasive breast cancer equal the official
    calculator's 400 average risks to 1e-9. All 36 hazard ratios of Table 2 that the model uses come out to their
    printed digits. No official risk of an individual woman was available to compare with.
  - >-
    In a cohort built from Table 1, the largest gaps between mean 5- or 10-year risk and that of Table 3 are:
    full cohort 0.5%, age 4.1%, density 3.2%, family history 0.9%, race 9.1% and biopsy result 13.4%. Table 1
    does not give age by race or by biopsy result, so that cohort has one mix of ages for all races, and one for
    all results.
  - >-
    The hazard ratios are taken at the age of entry, rounded down to whole years, and kept for the whole
    projection. They multiply the rates of invasive cancer and of DCIS. Below 40 and above 70 their curves
    extend beyond the printed ages, which matters most for LCIS. Race selects the rates and the distribution of
    risk factors; its own hazard ratios are not multiplied in.

scope:
  aged 35 to 74: 35 <= age < 75
  female: sex == 'female'
  no earlier breast cancer: not prior_breast_cancer
  no mastectomy on both sides: not mastectomy
  a biopsy result needs a biopsy: unknown(biopsy_result) or biopsies > 0

inputs:
  age: {unknown: refuse}
  race: {unknown: rule, rule: the figures for white women used}
  relatives_breast: {unknown: average, monotone: increasing}
  density: {unknown: average, monotone: increasing}
  biopsies: {unknown: average, applies: unknown(biopsy_result), monotone: increasing}
  biopsy_result: {unknown: rule, rule: the ratio for an unknown diagnosis used, applies: "fill(biopsies, 0) > 0"}
  sex: {unknown: in_scope}
  prior_breast_cancer: {unknown: in_scope}
  mastectomy: {unknown: in_scope}

numbers:
  derived:
    race_group:
      of: race
      groups:
        white: [white, other]
        black: [black]
        asian: [asian, chinese, japanese, filipino, hawaiian, pacific_islander]
        american_indian: [american_indian]
        hispanic: [hispanic, hispanic_foreign_born]
      unknown: white
    family_history: relatives_breast > 0
    biopsy: known(biopsy_result) or biopsies > 0
    benign_disease: fill(biopsy_result, 'undiagnosed') if biopsy else 'none'

  effects:
    source: Curves fitted to the ratios that Tice 2015, Table 2 prints for ages 40, 50, 60 and 70
    status: derived
    scale: log
    terms:
      family_history:
        with_age: {centre: 55, degree: 2}
        levels:
          no: reference
          yes: [0.417239785, -0.00840011, 0.000416143]
      density:
        with_age: {centre: 55, degree: 1}
        levels:
          a: [-0.564097369, 0.011082382]
          b: reference
          c: [0.374368806, -0.007120497]
          d: [0.550345394, -0.008436501]
      benign_disease:
        with_age: {centre: 55, degree: 2}
        levels:
          none: reference
          undiagnosed: [0.364436821, 0.001486585, 0.000283732]
          nonproliferative: [0.401284609, 0.008690433, -0.00000431]
          proliferative: [0.525978178, 0.005772746, 0.00040378]
          atypia: [1.053441364, -0.006951976, 0.000010606]
          lcis: [1.153027765, -0.008962808, 0.003315652]

  update_at: never
  integration: yearly
  standardise: population

  population:
    density:
      source: >-
        The shares of Tice 2015, Table 1, shifted on the cumulative-logit scale to give the standardisers of
        version 1 (Tice 2008) in each race and ten-year band. American Indian women get those of white women.
      status: derived
      table: density.csv
    family_history:
      source: >-
        Log odds linear in age, through the 12.2% of Tice 2015, Table 1 and the 16.1% at ages 60-74 in the
        BCSC's teaching sample of mammograms (NCI contract HHSN261201100031C)
      status: derived
      share: exp(log_odds + slope * (age - 55))
      table:
        - [family_history, from_age, to_age, log_odds, slope]
        - [no, 35, 75, 0, 0]
        - [yes, 35, 75, -1.9146, 0.0236]
    benign_disease:
      source: >-
        As for family history, through 16.9% and 26.8% with a biopsy. At every age the findings divide as they
        do among the 191,711 women with a biopsy in Table 1.
      status: derived
      of: [biopsy, benign_disease]
      share: women / out_of * exp(log_odds + slope * (age - 55))
      table:
        - [biopsy, benign_disease, from_age, to_age, women, out_of, log_odds, slope]
        - [no, none, 35, 75, 944266, 944266, 0, 0]
        - [yes, undiagnosed, 35, 75, 164720, 191711, -1.5019, 0.0444]
        - [yes, nonproliferative, 35, 75, 19137, 191711, -1.5019, 0.0444]
        - [yes, proliferative, 35, 75, 6381, 191711, -1.5019, 0.0444]
        - [yes, atypia, 35, 75, 1088, 191711, -1.5019, 0.0444]
        - [yes, lcis, 35, 75, 385, 191711, -1.5019, 0.0444]

  # The curves turn negative outside the ages that a ten-year projection needs, so they end at 84.
  incidence:
    source: Tice 2015, Table A3 (SEER 18, 2000-2010)
    status: published
    per: 100
    rate: alpha * age**3 + beta * age**2 + gamma * age + delta
    table:
      - [race_group, from_age, to_age, alpha, beta, gamma, delta]
      - [white, 35, 84, −0.000007162, 0.001111136, −0.043528999, 0.514780021]
      - [black, 35, 84, −0.000004332, 0.000644475, −0.021243209, 0.195808387]
      - [asian, 35, 84, −0.000003002, 0.000372751, −0.007182055, −0.025628846]
      - [american_indian, 35, 84, −0.000005880, 0.000861287, −0.032530311, 0.373493536]
      - [hispanic, 35, 84, −0.000004211, 0.000628530, −0.022484578, 0.234323344]

  competing:
    dcis:
      source: Tice 2015, Table A4 (SEER)
      status: published
      scaled: yes
      per: 100
      rate: alpha * age**3 + beta * age**2 + gamma * age + delta
      table:
        - [race_group, from_age, to_age, alpha, beta, gamma, delta]
        - [white, 35, 84, −0.000002094, 0.000284086, −0.009292718, 0.080659188]
        - [black, 35, 84, −0.000002706, 0.000403385, −0.016548963, 0.207686538]
        - [asian, 35, 84, −0.000001496, 0.000185804, −0.004747568, 0.016457265]
        - [american_indian, 35, 84, 0.000000191, −0.000049665, 0.004730528, −0.102520406]
        - [hispanic, 35, 84, −0.000001403, 0.000195157, −0.006832187, 0.067237073]
    death:
      source: Tice 2015, Table A5 (US Vital Statistics, 2010, without deaths from breast cancer)
      status: published
      per: 100
      rate: eta * exp(theta * age)
      table:
        - [race_group, from_age, to_age, eta, theta]
        - [white, 35, 84, 0.004741239, 0.082473361]
        - [black, 35, 84, 0.008976903, 0.077540550]
        - [asian, 35, 84, 0.001324086, 0.091167044]
        - [american_indian, 35, 84, 0.016491843, 0.067539660]
        - [hispanic, 35, 84, 0.002253560, 0.088334802]

examples:
  - source: The BCSC's calculator, average risks
    origin: outside
    unit: percent
    table: average_risks.csv
  - source: Tice 2015, Table 2
    origin: outside
    inputs: {race: white}
    versus: {relatives_breast: 0, density: b, biopsies: 0, biopsy_result: ""}
    table: table2.csv

development:
  source: Tice 2015, Table 1
  size: 1135977
  events: 17908
  characteristics:
    age: {35-39: 8.75%, 40-44: 22.10%, 45-49: 17.93%, 50-54: 16.38%, 55-59: 12.07%, 60-64: 9.20%, 65-69: 7.66%,
          70-74: 5.91%}
    race: {white: 75.92%, black: 6.96%, asian: 5.32%, american_indian: 1.02%, hispanic: 9.43%, other: 1.36%}
    relatives_breast: {"0": 87.84%, 1 or more: 12.16%}
    density: {a: 8.41%, b: 41.92%, c: 39.69%, d: 9.98%}
    biopsies: {"0": 83.12%, 1 or more: 16.88%}
    biopsy_result: {nonproliferative: 1.68%, proliferative: 0.56%, atypia: 0.10%, lcis: 0.03%}
