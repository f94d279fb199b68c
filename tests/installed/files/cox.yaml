simulate: {cohort: bcsc, size: 3000}
outcome: {time: time, status: status, event: [1], censored: [0, 2]}
method: cox
spec: {outcome: breast_cancer}
settings: {terms: {age: {}}}
validation: {folds: 2, horizons: [5], metrics: [auc]}
