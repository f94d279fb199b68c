# AUC and Brier score of two models, with errors and contrasts. Arguments: the CSV file and the horizon.
suppressMessages({
  library(riskRegression)
  library(prodlim)
  library(survival)
})
arguments <- commandArgs(trailingOnly = TRUE)
cohort <- data.table::fread(arguments[1])
seconds <- system.time(
  score <- suppressWarnings(Score(
    list(a = cohort$risk_a, b = cohort$risk_b), Hist(time, status) ~ 1,
    data = cohort, times = as.numeric(arguments[2]), cause = 1, metrics = c("auc", "brier"), null.model = FALSE
  ))
)[["elapsed"]]
estimate <- c(
  score$AUC$score$AUC, score$AUC$contrasts$delta.AUC, score$Brier$score$Brier, score$Brier$contrasts$delta.Brier
)
cat(jsonlite::toJSON(list(seconds = seconds, estimate = estimate), auto_unbox = TRUE, digits = NA))
