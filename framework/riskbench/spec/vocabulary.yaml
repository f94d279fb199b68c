# Inputs that mean the same in every field of medicine. Plugins declare those of their own field.
age: {type: number, unit: years, range: [0, 125], description: age at entry}
sex: {type: category, levels: [female, male]}
bmi: {type: number, unit: kg/m2, range: [10, 150]}
