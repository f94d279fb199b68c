# Maps an extract of non-Hispanic white women from NHANES 2001-2006, which is not bundled:
#   riskbench predict eoc-absolute FILE.csv --map examples/nhanes.map.yaml --horizon 10 --out risks.csv
id: seqn
inputs:
  sex: {value: female}
  race: {value: white}
  oophorectomy: both_ovaries_removed
  # The extract does not tell skin cancer apart, so any earlier cancer puts a woman out of scope.
  prior_cancer: ever_cancer
  births: live_births
  ever_oc: oc_ever
  postmenopausal: {expression: not periods_past_year}
  ever_mht: mht_ever
  mht: {expression: '"none" if not mht_ever else "estrogen" if mht_estrogen_only else "other"'}
unknown:
  [relatives_ovarian, relatives_breast, aspirin, breastfeeding_months,
   rs1243180, rs2072590, rs11782652, rs10088218, rs757210, rs9303542, rs7651446, rs3814113, rs8170,
   rs10069690, rs56318008, rs58722170, rs17329882, rs116133110, rs635634, chr17_29181220, rs183211]
