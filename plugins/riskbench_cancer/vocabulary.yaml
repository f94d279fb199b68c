# Inputs that the bundled models of breast and ovarian cancer share, so that a cohort is mapped once.
prior_breast_cancer: {type: yes_no}
prior_ovarian_cancer: {type: yes_no}
mastectomy: {type: yes_no, description: both breasts removed}
oophorectomy: {type: yes_no, description: both ovaries removed}
race:
  type: category
  levels: [white, black, hispanic, hispanic_foreign_born, american_indian, asian, chinese, japanese,
           filipino, hawaiian, pacific_islander, other]
relatives_breast: {type: count, range: [0, 20], description: first-degree relatives with breast cancer}
relatives_ovarian: {type: count, range: [0, 20], description: first-degree relatives with ovarian cancer}
density: {type: category, levels: [a, b, c, d], description: BI-RADS breast density}
biopsies: {type: count, range: [0, 50], description: breast biopsies}
biopsy_result:
  type: category
  levels: [nonproliferative, proliferative, atypia, lcis]
  description: the worst finding at biopsy
age_menarche: {type: number, unit: years, range: [5, 40]}
pregnancies: {type: count, range: [0, 40]}
births: {type: count, range: [0, 30], description: full-term births}
age_first_birth: {type: number, unit: years, range: [8, 70]}
age_last_birth: {type: number, unit: years, range: [8, 70]}
breastfeeding_months: {type: number, unit: months, range: [0, 600], description: 0 means never}
oc_months: {type: number, unit: months, range: [0, 720], description: oral contraceptive use; 0 means never}
ever_breastfed: {type: yes_no}
ever_oc: {type: yes_no, description: ever used oral contraceptives}
tubal_ligation: {type: yes_no}
endometriosis: {type: yes_no}
hysterectomy: {type: yes_no}
postmenopausal: {type: yes_no}
mht: {type: category, levels: [none, estrogen, other], description: menopausal hormone therapy}
aspirin: {type: category, levels: [none, low, high]}
