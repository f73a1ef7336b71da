# Reference values for tests/fitting/test_against_r.py. Run `Rscript inference.R` in this folder.
#
# The data are columns of R's `datasets` package, whose help pages give these sources:
#   mtcars       Henderson and Velleman (1981), from Motor Trend magazine, 1974
#   trees        Ryan, Joiner and Ryan (1976), The Minitab Student Handbook
#   ToothGrowth  Bliss (1952), The Statistics of Bioassay

suppressMessages({
  library(car)
  library(emmeans)
})

sets <- list(mtcars = mtcars[c("mpg", "hp", "wt", "am")], trees = trees, ToothGrowth = ToothGrowth)
for (name in names(sets)) write.csv(sets[[name]], paste0(name, ".csv"), row.names = FALSE, quote = FALSE)

rows <- list()
use <- function(data, formula) {
  current <<- c(data = data, formula = formula)
  model <<- lm(as.formula(formula), sets[[data]])
}
record <- function(source, quantity, of, at, values) {
  at <- paste(names(at), unlist(at), sep = "=", collapse = " ")
  values <- paste(sprintf("%.15g", unlist(values)), collapse = " ")
  rows[[length(rows) + 1]] <<- c(source = source, current, quantity = quantity, of = of, at = at, values = values)
}

# The estimate and its standard error. b0, b1, ... are the coefficients in R's order.
delta <- function(quantity, of, expression, ...) {
  found <- deltaMethod(model, expression, parameterNames = paste0("b", seq_along(coef(model)) - 1))
  record("deltaMethod", quantity, of, list(...), found[c("Estimate", "SE")])
}
# F, its two degrees of freedom, and p, for the hypothesis that weights %*% b = rhs.
hypothesis <- function(text, weights, rhs = NULL) {
  found <- linearHypothesis(model, weights, rhs)
  record("linearHypothesis", "test", text, list(), found[2, c("F", "Df", "Res.Df", "Pr(>F)")])
}
# The ends of both intervals.
intervals <- function(level, ...) {
  for (kind in c("confidence", "prediction")) {
    found <- predict(model, data.frame(...), interval = kind, level = level)
    record("predict.lm", kind, level, list(...), found[1, c("lwr", "upr")])
  }
}
# The slope and its standard error, from a forward difference, and then the step of that difference.
trend <- function(of, ...) {
  step <- 0.001 * diff(range(sets[[current["data"]]][[of]]))
  found <- summary(emtrends(model, ~1, var = of, at = list(...), delta.var = step, data = sets[[current["data"]]]))
  record("emtrends", "derivative", of, list(...), c(found[[paste0(of, ".trend")]], found$SE, step))
}

use("mtcars", "mpg ~ hp + I(hp^2)")
delta("derivative", "hp", "b1 + 2*b2*100", hp = 100)
delta("difference", "hp", "b1 + b2*(101^2 - 100^2)", hp = 100)
delta("turning_point", "hp", "-b1/(2*b2)")
delta("elasticity", "hp", "150*(b1 + 2*b2*150)/(b0 + b1*150 + b2*150^2)", hp = 150)
delta("percent_change", "hp", "100*(b1 + b2*301)/(b0 + b1*150 + b2*150^2)", hp = 150)
hypothesis("beta_2 = 0", c(0, 0, 1))
hypothesis("beta_1 + 500 beta_2 = 0", c(0, 1, 500))
intervals(0.95, hp = 120)
intervals(0.8, hp = 335)
trend("hp", hp = 100)

use("mtcars", "mpg ~ wt + hp + wt:hp")
delta("derivative", "wt", "b1 + b3*180", hp = 180)
delta("derivative", "hp", "b2 + b3*2.5", wt = 2.5)
hypothesis("beta_2 = 0; beta_3 = 0", rbind(c(0, 0, 1, 0), c(0, 0, 0, 1)))
intervals(0.99, wt = 3, hp = 150)
trend("wt", wt = 3, hp = 180)

use("mtcars", "mpg ~ hp + wt + I(hp^2) + hp:wt")
delta("turning_point", "hp", "-(b1 + b4*3)/(2*b3)", wt = 3)

use("mtcars", "mpg ~ wt + am + wt:am")
delta("effect", "am", "b2 + b3*3", wt = 3)
delta("crossing_point", "wt am", "-b2/b3")
trend("wt", wt = 3, am = 1)

use("mtcars", "log(mpg) ~ wt + am")
delta("percent_change", "wt", "100*(exp(b1) - 1)")
delta("percent_change", "am", "100*(exp(b2) - 1)")
delta("median", "", "exp(b0 + 3*b1 + b2)", wt = 3, am = 1)

use("mtcars", "mpg ~ wt + I(wt^2) + I(wt^3)")
delta("derivative", "wt", "b1 + 2*b2*4 + 3*b3*16", wt = 4)
trend("wt", wt = 4)

use("mtcars", "mpg ~ log(hp) + I(log(hp)^2)")
delta("turning_point", "hp", "exp(-b1/(2*b2))")
trend("hp", hp = 100)

use("trees", "log(Volume) ~ log(Girth) + log(Height)")
delta("elasticity", "Girth", "b1")
hypothesis("beta_1 = 2; beta_2 = 1", rbind(c(0, 1, 0), c(0, 0, 1)), c(2, 1))
hypothesis("beta_1 + beta_2 = 3", c(0, 1, 1), 3)
intervals(0.95, Girth = 12, Height = 75)

use("ToothGrowth", "len ~ dose + supp + dose:supp")
delta("effect", "supp", "b2 + b3*0.5", dose = 0.5)
delta("crossing_point", "dose supp", "-b2/b3")
intervals(0.9, dose = 1.5, supp = "VC")
trend("dose", dose = 1, supp = "VC")

output <- file("inference.csv", "w")
writeLines(paste0("# ", R.version.string, ", car ", packageVersion("car"), ", emmeans ", packageVersion("emmeans")), output)
write.csv(do.call(rbind, rows), output, row.names = FALSE)
close(output)
