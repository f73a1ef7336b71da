# Reference values for tests/fitting/test_weighted_and_glm_against_r.py. Run `Rscript weighted_and_glm.R` in this folder.
#
# The data are simulated here. They were recorded with R 4.2.2, sandwich, lmtest and emmeans.

suppressMessages({
  library(sandwich)
  library(lmtest)
  library(emmeans)
})

set.seed(16)
size <- 150
d <- data.frame(
  x = round(runif(size, 1, 9), 2), z = round(rnorm(size), 2), year = sample(1990:2020, size, TRUE),
  g = sample(c("a", "b", "c"), size, TRUE), h = sample(c("u", "v"), size, TRUE), D = rbinom(size, 1, 0.4),
  w = round(runif(size, 0.2, 4), 1), k = sample(0:3, size, TRUE), t = sample(1:20, size, TRUE)
)
eta <- with(d, -1.2 + 0.25 * x + 0.5 * z + 0.4 * (g == "b") - 0.5 * D)
d$y <- round(10 + 3 * eta + rnorm(size, sd = d$x / 4), 2)
d$won <- rbinom(size, 1, plogis(eta))
d$answer <- ifelse(d$won == 1, "yes", "no")
d$hits <- rbinom(size, d$t, plogis(eta))
d$count <- rpois(size, d$t * exp(eta / 2) / 2)
write.csv(d, "weighted_and_glm_data.csv", row.names = FALSE, quote = FALSE)

rows <- list()
data <- df <- NULL
fitted_by <- function(formula) {
  own <- as.list(current)
  call <- list(formula = as.formula(formula), data = data)
  if (own$weights != "") call$weights <- with(data, eval(str2lang(own$weights)))
  if (own$family == "") return(do.call(lm, call))
  family <- if (own$link == "") get(own$family)() else get(own$family)(link = own$link)
  do.call(glm, c(call, list(family = family, control = glm.control(epsilon = 1e-15, maxit = 200))))
}
use <- function(formula, weights = "", covariance = "", family = "", link = "", n = size) {
  current <<- c(formula = formula, weights = weights, covariance = covariance, family = family, link = link, n = n)
  data <<- head(d, n)
  # sandwich counts rows of zero weight in its meat but not in its bread, so it is given the others alone.
  if (covariance != "" && weights == "k") data <<- subset(data, k > 0)
  model <<- fitted_by(formula)
  V <<- if (covariance == "") vcov(model) else vcovHC(model, type = covariance)
  df <<- if (family %in% c("binomial", "poisson")) Inf else df.residual(model)
  record("coefficients", "", coeftest(model, V, df = df)[, ])
}
record <- function(quantity, of, values) {
  values <- paste(sprintf("%.12g", unlist(values)), collapse = " ")
  rows[[length(rows) + 1]] <<- c(current, quantity = quantity, of = of, values = values)
}
measures <- function() {
  s <- summary(model)
  record("measures", "", c(nobs(model), df.residual(model), deviance(model), s$sigma, s$r.squared, s$adj.r.squared))
  record("criteria", "", c(AIC(model), BIC(model)))
  record("anova", "", anova(model)[["Sum Sq"]])
  record("residuals", "", residuals(model))
  record("diagnostics", "", list(hatvalues(model), rstandard(model), rstudent(model), cooks.distance(model)))
  record("press", "", sum(rstandard(model, type = "predictive")^2))
}
deviances <- function() {
  record("deviances", "", c(df.residual(model), deviance(model), model$null.deviance, AIC(model)))
  # glm overwrites a binomial response with 0 where its weight is zero.
  if (current["weights"] != "k") record("residuals", "", residuals(model, "response"))
}
compared <- function(formula) {
  small <- fitted_by(formula)
  if (current["covariance"] != "") {
    table <- waldtest(small, model, vcov = V, test = if (is.finite(df)) "F" else "Chisq")
  } else {
    table <- if (current["family"] == "") anova(small, model) else lrtest(small, model)
  }
  record("compare", formula, table[2, ncol(table) - 1:0])
}
# The mean on the response's scale, with its limits.
mean_at <- function(...) {
  at <- list(...)
  found <- summary(ref_grid(model, at = at, vcov. = V, data = data, df = df), type = "response", infer = c(TRUE, FALSE))
  last <- ncol(found)
  record("mean", paste(names(at), unlist(at), sep = "=", collapse = " "), found[c(last - 4, last - 1, last)])
}
ratio <- function(name) record("ratio", name, exp(c(coef(model)[name], coefci(model, name, vcov. = V, df = df))))
# An average over the rows, and its standard error by the delta method. Derivatives are by Richardson's extrapolation.
slope_of <- function(f, step) (8 * (f(step) - f(-step)) - f(2 * step) + f(-2 * step)) / (12 * step)
averaged <- function(name, levels = NULL) {
  mean_with <- function(b, values) {
    changed <- data
    changed[[name]] <- values
    model$coefficients <- b
    mean(predict(model, changed, type = "response"))
  }
  average <- function(b) {
    if (is.null(levels)) return(slope_of(function(h) mean_with(b, data[[name]] + h), 0.002))
    mean_with(b, levels[2]) - mean_with(b, levels[1])
  }
  b <- coef(model)
  gradient <- sapply(seq_along(b), function(j) {
    slope_of(function(h) average(replace(b, j, b[j] + h)), 0.01 * sqrt(V[j, j]))
  })
  record("average", paste(c(name, levels), collapse = " "), c(average(b), sqrt(gradient %*% V %*% gradient)))
}

use("y ~ x", "w", n = 10); measures(); mean_at(x = 4)
use("y ~ x + z + g", "w"); measures(); compared("y ~ x"); mean_at(x = 4, z = 0.5, g = "b")
use("y ~ x * g", "k"); measures(); compared("y ~ x + g")
use("y ~ x + I(x^2)", "1/x^2"); measures(); averaged("x")
use("y ~ 0 + x + z", "w"); measures()
use("log(y) ~ log(x) + D + x:D", "t"); measures(); averaged("x"); averaged("D", 0:1)
for (type in c("HC0", "HC1", "HC2", "HC3")) {
  use("y ~ x", covariance = type, n = 12)
  use("y ~ x + z", "w", type, n = 9)
  use("y ~ x * g + z", covariance = type); compared("y ~ x + z"); mean_at(x = 3, z = -1, g = "c")
  use("y ~ x + z", "k", type); compared("y ~ 1")
  use("won ~ x + z", family = "binomial", link = "probit", covariance = type); compared("won ~ x")
  use("count ~ x + g + offset(log(t))", family = "poisson", covariance = type)
}
use("y ~ year + I(year^2)", "w"); measures()
use("y ~ x + x:z + z", covariance = "HC3"); averaged("x")
use("cbind(hits, t - hits) ~ x + z", family = "binomial", covariance = "HC3")
use("I(hits/t) ~ x + z", family = "binomial", covariance = "HC1")

use("y ~ x + C(factor(g), sum)"); measures()
use("y ~ C(factor(g), contr.sum) * C(factor(h), contr.sum)", "w"); measures()
use("y ~ C(factor(g), sum) * x", covariance = "HC2")
use("y ~ g/x"); measures()
use("y ~ g/h"); measures()
use("y ~ (g + h)/x"); measures()
use("y ~ g + x %in% g", "w"); measures()
use("y ~ g/h/x"); measures()
use("y ~ g/(x + z) - 1")
use("y ~ z + h + x:z %in% h")

for (link in c("logit", "probit")) {
  use("won ~ x + I(x^2) + z + g + D", family = "binomial", link = link); deviances(); compared("won ~ x + z")
  averaged("x"); averaged("D", 0:1); averaged("g", c("a", "c"))
  use("won ~ x + g", family = "binomial", link = link); mean_at(x = 8, g = "b")
}
d$answer <- factor(d$answer)
use("answer ~ x + z", family = "binomial"); deviances()
use("won ~ x * z", family = "binomial"); averaged("z")
use("won ~ x + z", "k", family = "binomial"); deviances(); ratio("x")
use("won ~ year + I(year^2)", family = "binomial"); deviances()
use("won ~ 0 + x + offset(z)", family = "binomial"); deviances()
use("cbind(hits, t - hits) ~ x + z + g", family = "binomial"); deviances(); compared("cbind(hits, t - hits) ~ x")
use("cbind(hits, t - hits) ~ x", "k", family = "binomial"); deviances()
use("I(hits/t) ~ x + z", "t", family = "binomial"); deviances(); ratio("z"); averaged("x")
use("count ~ x + z + offset(log(t))", family = "poisson"); deviances(); ratio("x"); averaged("x"); averaged("t")
compared("count ~ x + offset(log(t))")
use("count ~ g * x", "w", family = "poisson"); deviances(); mean_at(g = "c", x = 2)
use("count ~ C(factor(g), sum) + log(t)", family = "poisson"); deviances()
use("count ~ z + g", family = "poisson", link = "identity"); deviances(); averaged("z")
use("y ~ x + z", "w", family = "gaussian", link = "log"); deviances(); compared("y ~ x"); averaged("x")
use("y ~ x + z", family = "gaussian"); deviances()

write.csv(do.call(rbind, rows), "weighted_and_glm.csv", row.names = FALSE)
