name: boadicea-2014
title: BOADICEA web version 3, with BRCA1, BRCA2 and a polygene (independent reconstruction)
extends: boadicea
citation: >-
  Lee AJ et al. Br J Cancer 2014;110:535; Antoniou AC et al. Br J Cancer 2008;98:1457; as validated by
  MacInnis RJ et al. Br J Cancer 2013;109:1296
caveat: >-
  An independent research reconstruction of the published BOADICEA model of 2014. It is not CanRisk, no exact
  output of that version was available to check it against, and it is not for clinical use.
notes:
  - >-
    This is boadicea with BRCA1 and BRCA2 alone, the BRCA2 relative risks from before 2024, the whole
    polygenic variance, and the test sensitivities of MacInnis 2013. It uses no risk factors, density or
    polygenic score, and says so on the row of a woman who has them.
  - >-
    It assumes that the other relative risks did not change between 2008 and 2022. That version's incidence
    rates and tumour marker shares were not found, so the later ones of boadicea stand in for them.
  - >-
    No feature of this version has an exact outside check. Its engine is checked through boadicea, and its
    carriers' risks against rounded published figures.

options:
  sensitivity_BRCA1: {default: 0.70}
  sensitivity_BRCA2: {default: 0.80}
  sensitivity_PALB2: null
  sensitivity_CHEK2: null
  sensitivity_ATM: null
  sensitivity_BARD1: null
  sensitivity_RAD51C: null
  sensitivity_RAD51D: null

numbers:
  genes:
    BRCA2:
      source: As for BRCA1
      status: published
      relative_risks:
        breast_female: {60: exp(-0.2606 + 0.04106 * age), 70: 13.0991}
      variance_assumed: null
    PALB2: null
    CHEK2: null
    ATM: null
    BARD1: null
    RAD51C: null
    RAD51D: null
  risk_factors: null
  normal_risk_factors: null
  polygenic_score: null
  pathology: {status: assumed}

examples:
  - source: CanRisk 7.3.2, whose risks without family data depend on incidence far more than on the genes
    origin: outside
    table: examples_canrisk.csv
    tolerance: 0.03
