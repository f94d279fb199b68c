# Two binary AUCs and DeLong's paired test. Argument: the CSV file.
suppressMessages(library(pROC))
cohort <- data.table::fread(commandArgs(trailingOnly = TRUE)[1])
seconds <- system.time({
  a <- roc(cohort$case, cohort$risk_a, levels = 0:1, direction = "<")
  b <- roc(cohort$case, cohort$risk_b, levels = 0:1, direction = "<")
  test <- roc.test(b, a, method = "delong", paired = TRUE)
})[["elapsed"]]
difference <- as.numeric(b$auc) - as.numeric(a$auc)
answer <- list(
  seconds = seconds,
  estimate = c(as.numeric(a$auc), as.numeric(b$auc), difference),
  se = c(sqrt(var(a)), sqrt(var(b)), difference / unname(test$statistic))
)
cat(jsonlite::toJSON(answer, auto_unbox = TRUE, digits = NA))
