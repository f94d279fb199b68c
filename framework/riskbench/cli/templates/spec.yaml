# A spec to type a published model into. Every number here is made up: replace them with the paper's.
# Then run `riskbench check @NAME@.yaml`, and proofread with `riskbench check @NAME@.yaml --table`.
format: 1
name: @NAME@
title: A made-up model, to be replaced
citation: Author A, Author B. Title. Journal 2020;1:1-9
outcome: breast_cancer      # models are compared only if they name the same disease

# The engine and the kind of prediction:
#   logistic        probability; or score, if the paper gives no intercept
#   cox             net, with a baseline survival
#   relative_risk   absolute or net, with incidence rates and the distribution of risk factors
engine: cox
kind: net

# Who may be scored. Anyone else is excluded and counted, with the reason.
scope:
  aged 40 to 74: 40 <= age < 75

# Names from riskbench's vocabulary, such as age, bmi and density, bring their own type, levels and range.
# `unknown` says what an empty cell means: refuse (no prediction) or average (over `population` below).
inputs:
  age: {unknown: refuse, monotone: increasing}
  bmi: {unknown: refuse}
  density: {unknown: average}
  smoker: {type: yes_no, unknown: refuse, description: smokes now}

numbers:
  effects:
    source: Table 2
    status: assumed         # published, derived (from published figures) or assumed
    scale: ratio            # hazard or odds ratios; write log for their logarithms
    terms:                  # type them as printed, with their confidence intervals
      age: {of: (age - 50) / 10, effect: 1.50 (1.41 to 1.60)}
      bmi:
        bands:
          under 25: reference
          from 25: 1.10 (1.02 to 1.19)
          from 30: 1.25 (1.12 to 1.40)
      density:
        levels:
          a: 0.60 (0.51 to 0.71)
          b: reference
          c: 1.40 (1.28 to 1.53)
          d: 1.80 (1.55 to 2.09)
      smoker: 1.20 (1.05 to 1.37)
  population:
    density:
      source: Table 1
      status: assumed
      shares: {a: 10, b: 40, c: 40, d: 10}
  baseline:
    source: Table 2, footnote
    status: assumed
    survival: {5: 0.990, 10: 0.978}     # by years, where every term is at its reference

# Known answers, each allowed the rounding of its printed digits. `origin: outside` is for a figure from the
# paper or another program, and `snapshot` for one from this spec itself, which proves much less.
examples:
  - source: 1 - 0.990 ^ (1.50 x 1.25 x 1.80 x 1.20)
    origin: snapshot
    inputs: {age: 60, bmi: 31, density: d, smoker: yes}
    horizon: 5
    unit: percent
    expect: 3.99
