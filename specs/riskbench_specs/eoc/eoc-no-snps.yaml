name: eoc-no-snps
title: Epithelial ovarian cancer, from risk factors alone (Clyde 2016, genotypes averaged out)
extends: eoc
caveat: >-
  This is the full model with its genotypes averaged out, not the model that the paper refitted without SNPs.
  It compares women only within one age group, and its coding of hormone therapy and hysterectomy is in doubt.
notes:
  - >-
    Every woman gets the score that `eoc` gives her when all 17 genotypes are unknown. The paper's own model
    without SNPs is in its Web Table 3, which was not available; the paper calls its estimates similar.
  - >-
    The card of `eoc` describes the coding, the three readings of the rows on hormone therapy and
    hysterectomy (`hormone_reading`), and how unknown inputs are averaged.

inputs: &without_snps
  {rs1243180: null, rs2072590: null, rs11782652: null, rs10088218: null, rs757210: null, rs9303542: null,
   rs7651446: null, rs3814113: null, rs8170: null, rs10069690: null, rs56318008: null, rs58722170: null,
   rs17329882: null, rs116133110: null, rs635634: null, chr17_29181220: null, rs183211: null}

numbers:
  effects:
    source: Clyde 2016, Table 4; average_genotypes is the log of the SNPs' mean odds ratio in Table 2's controls
    status: derived
    terms:
      <<: *without_snps
      average_genotypes: {of: 1, effect: {under 50: 0.300895275197, from 50: 0.427224387441}}
  population: *without_snps

examples:
  - {source: "Clyde 2016, Table 4", origin: outside, unit: log, table: examples_risk_factors.csv}
  - source: Clyde 2016, Table 4
    origin: outside
    unit: log
    options: {hormone_reading: A}
    table: examples_hormones.csv
  - {source: A woman of whom only age is known, origin: snapshot, inputs: {age: 45}, expect: -0.074025879}
  - {source: A woman of whom only age is known, origin: snapshot, inputs: {age: 60}, expect: -0.528244584}
