# Every cohort.* file in this folder holds the same six made-up women.
data: cohort.csv
id: id
outcome: {dates: {entry: entry, event: [cancer], censored: [seen]}}
horizons: [5]
models: {theirs: {column: risk}}
metrics: [observed, expected]
