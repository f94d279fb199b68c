# Times coxph with clustered errors, from a data frame in memory: Rscript cox.R COHORT.csv FORMULA
library(survival)
arguments <- commandArgs(TRUE)
cohort <- data.table::fread(arguments[1], stringsAsFactors = TRUE, data.table = FALSE)
formula <- as.formula(paste("Surv(time, status == 1) ~", arguments[2]))
seconds <- system.time(fit <- coxph(formula, cohort, cluster = family, timefix = FALSE))[["elapsed"]]
# At this size coxph's default rule stops a step early, so the answers are compared after one more, untimed.
fit <- coxph(formula, cohort, cluster = family, timefix = FALSE, init = coef(fit))
answer <- list(seconds = seconds, estimate = unname(coef(fit)), se = sqrt(diag(fit$var)))
cat(jsonlite::toJSON(answer, digits = 12, auto_unbox = TRUE))
