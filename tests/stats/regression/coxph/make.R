# Simulates cohort.csv, and stores what R's survival package and glm find in it, in answers.json.
# Run from this folder: Rscript make.R
library(survival)
set.seed(20150)
n <- 400
d <- data.frame(
  family = sample(150, n, TRUE), x = round(rnorm(n), 2), z = rbinom(n, 1, 0.4), year = sample(1990:2010, n, TRUE),
  site = sample(0:2, n, TRUE), weight = round(runif(n, 0.3, 4), 2)
)
frailty <- rnorm(150, sd = 0.6)[d$family]
failure <- rexp(n, 0.12 * exp(0.5 * d$x - 0.7 * d$z + 0.03 * (d$year - 2000) + 0.4 * d$site + frailty))
loss <- runif(n, 1, 14)
d$time <- ceiling(2 * pmin(failure, loss)) / 2
d$status <- as.integer(failure <= loss)
d$entry <- floor(2 * d$time * runif(n) * rbinom(n, 1, 0.5)) / 2
write.csv(d, "cohort.csv", row.names = FALSE, quote = FALSE)

cases <- expand.grid(
  ties = c("efron", "breslow"), weighted = c(FALSE, TRUE), stratified = c(FALSE, TRUE), late = c(FALSE, TRUE),
  stringsAsFactors = FALSE
)
cox <- lapply(seq_len(nrow(cases)), function(i) {
  case <- as.list(cases[i, ])
  formula <- as.formula(paste(
    if (case$late) "Surv(entry, time, status)" else "Surv(time, status)",
    "~ x + z + year", if (case$stratified) "+ strata(site)"
  ))
  w <- if (case$weighted) d$weight else rep(1, n)
  fit <- coxph(formula, d, weights = w, cluster = family, ties = case$ties, eps = 1e-11, model = TRUE)
  curve <- survfit(fit, data.frame(x = 1, z = 1, year = 2000, site = 1), se.fit = FALSE)
  c(case, list(
    coefficients = unname(coef(fit)), robust = sqrt(diag(fit$var)), model = sqrt(diag(fit$naive.var)),
    survival = summary(curve, times = c(1, 5))$surv
  ))
})

fit <- glm(status ~ x + z + year, quasibinomial, d, weights = weight, epsilon = 1e-14)
design <- model.matrix(fit)
bread <- solve(crossprod(design, design * d$weight * fitted(fit) * (1 - fitted(fit))))
scores <- rowsum(design * d$weight * (d$status - fitted(fit)), d$family)
logistic <- list(
  coefficients = unname(coef(fit)), robust = unname(sqrt(diag(bread %*% crossprod(scores) %*% bread))),
  model = unname(sqrt(diag(summary(fit, dispersion = 1)$cov.scaled)))
)
jsonlite::write_json(
  list(survival = format(packageVersion("survival")), cox = cox, logistic = logistic),
  "answers.json", digits = 12, auto_unbox = TRUE, pretty = TRUE
)
