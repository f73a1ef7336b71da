# Reference values for tests/catalogue/. Run `Rscript catalogue.R` in this folder. It needs only base R.
#
# A world is one analysis of one data set from R's `datasets` package: its tags, and the value of each quantity. A value
# comes from R's own function for it or from its definition on the rows, and not from the catalogue's formula.
# A world that is `within` another has that one's tags and values too.

lines <- paste("#", R.version.string)
in_toml <- function(value) {
  if (is.matrix(value)) return(paste0("[", paste(apply(value, 1, function(row) listed(row)), collapse = ", "), "]"))
  if (length(value) > 1) listed(value) else sprintf("%.16g", value)
}
listed <- function(values) paste0("[", paste(sprintf("%.16g", values), collapse = ", "), "]")
section <- function(table, name, head, values) {
  lines <<- c(lines, "", sprintf('[%s."%s"]', table, name), head, paste(names(values), "=", sapply(values, in_toml)))
}
world <- function(.name, .tags, ..., .within = NULL) {
  head <- c(sprintf('within = "%s"', .within), sprintf('tags = "%s"', .tags))
  section("worlds", .name, head, as.list(unlist(lapply(list(...), unname_numbers))))
}
unname_numbers <- function(value) if (is.list(value)) lapply(value, unname) else unname(value)

root <- function(f, ends) uniroot(f, ends, tol = 1e-14)$root
slope_of <- function(f, x) (f(x + 1) - f(x - 1)) / 2 # exact up to a quadratic
squares <- function(v) deviance(lm(v ~ 1))
r2 <- function(model) summary(model)$r.squared
at <- function(model, ...) unname(predict(model, data.frame(...)))
limits <- function(estimate, standard_error, ends, level) {
  margin <- ends[[2]] - estimate
  list(
    estimate = estimate, standard_error = standard_error, lower = ends[[1]], upper = ends[[2]], margin = margin,
    level = level, critical = margin / standard_error
  )
}
of_coefficient <- function(model, term, level, interval = confint) {
  row <- coef(summary(model))[term, ]
  statistic <- setNames(list(row[[3]]), if (inherits(model, "glm")) "z" else "t")
  c(limits(row[[1]], row[[2]], interval(model, term, level), level), statistic, p_value = row[[4]])
}
of_t_test <- function(test, estimate) {
  ends <- limits(estimate, test$stderr, test$conf.int, attr(test$conf.int, "conf.level"))
  c(ends, list(null = test$null.value, t = test$statistic, df = test$parameter, p_value = test$p.value))
}
# The last row of anova(smaller, larger).
of_f_test <- function(table) {
  list(F = table$F[2], df_1 = table$Df[2], df_2 = table$Res.Df[2], p_value = table$`Pr(>F)`[2])
}
# The limits for a deviation are those at which a test of it has a given share in one tail.
of_spread <- function(s, df, level, tail = (1 - level) / 2) {
  end <- function(share) root(function(sigma) pchisq(df * s^2 / sigma^2, df) - share, s * c(0.1, 10))
  list(
    estimate = s, level = level, sigma_lower = end(1 - tail), sigma_upper = end(tail),
    chi_squared_low = qchisq(tail, df), chi_squared_high = qchisq(1 - tail, df)
  )
}
of_x <- function(x) {
  list(
    n = length(x), sum_x = sum(x), sum_xx = sum(x^2), xbar = mean(x), sxx = squares(x), var_x = var(x), s_x = sd(x),
    cv = sd(x / mean(x))
  )
}

# What any fit with an intercept has, and the diagnostics of one row.
of_fit <- function(model, row) {
  y <- model.response(model.frame(model))
  X <- model.matrix(model)
  n <- length(y)
  p <- ncol(X)
  table <- anova(lm(y ~ X[, -1]))
  left_out <- function(i) lm.fit(X[-i, ], y[-i])
  deleted <- sapply(1:n, function(i) y[i] - X[i, ] %*% coef(left_out(i)))
  variance <- mean(resid(model)^2)
  list(
    n = n, k = table$Df[1], df = df.residual(model), df_total = sum(table$Df), sum_y = sum(y), sum_yy = sum(y^2),
    ybar = mean(y), syy = squares(y), var_y = var(y), s_y = sd(y), sst = sum(table$`Sum Sq`), sse = deviance(model),
    ss_regression = table$`Sum Sq`[1], ms_regression = table$`Mean Sq`[1], mse = table$`Mean Sq`[2],
    sigma = sigma(model), variance_ml = variance, r_squared = r2(model), multiple_r = cor(y, fitted(model)),
    adjusted_r_squared = summary(model)$adj.r.squared,
    observed = y[row], fitted = fitted(model)[row], residual = resid(model)[row], leverage = hatvalues(model)[row],
    mean_leverage = mean(hatvalues(model)), leverage_cutoff = 2 * mean(hatvalues(model)),
    standardized_residual = rstandard(model)[row], studentized_residual = rstudent(model)[row],
    deleted_residual = deleted[row], mse_deleted = influence(model)$sigma[row]^2,
    cooks_distance = cooks.distance(model)[row], dffits = dffits(model)[row], press = sum(deleted^2),
    predicted_r_squared = (squares(y) - sum(deleted^2)) / squares(y),
    ss_successive = sum(diff(resid(model))^2), durbin_watson = sum(diff(resid(model) / sqrt(deviance(model)))^2),
    log_likelihood = c(logLik(model)), likelihood_parameters = attr(logLik(model), "df"),
    coefficients = model$rank, aic = AIC(model), bic = BIC(model),
    aic_p = extractAIC(model)[2], bic_p = extractAIC(model, k = log(n))[2],
    aicc = n * log(2 * pi * variance) + n * (n + p) / (n - p - 2) # n times the mean of the expected discrepancy
  )
}
of_point <- function(model, point) {
  mean <- predict(model, point, se.fit = TRUE)
  new <- predict(model, point, interval = "prediction")
  list(se_fit = mean$se.fit, se_prediction = (new[, "upr"] - new[, "fit"]) / qt(0.975, mean$df))
}

# Straight lines: one that rises, at a row above the mean of x, and one that falls, at a row below it.
line <- function(name, x, y, row) {
  model <- lm(y ~ x)
  errors <- coef(summary(model))[, "Std. Error"]
  fit <- of_fit(model, row)
  world(
    name, "regression intercept line", fit, of_x(x)[-1], of_point(model, data.frame(x = x[row])),
    sum_xy = sum(x * y), sxy = sum((x - mean(x)) * (y - mean(y))), covariance = cov(x, y), r = cor(x, y),
    intercept = coef(model)[1], slope = coef(model)[2], slope_through_origin = coef(lm(y ~ 0 + x)),
    standardized_slope = coef(lm(scale(y) ~ scale(x)))[2], se_intercept = errors[1], se_slope = errors[2],
    c_00 = summary(model)$cov.unscaled[1, 1], cov_estimates = vcov(model)[1, 2], x_0 = x[row], z_score = scale(x)[row], change = 2.5,
    change_in_fitted = diff(at(model, x = x[row] + c(0, 2.5))),
    elasticity = slope_of(function(u) at(model, x = x[row] * u), 1) / fitted(model)[row]
  )
  own <- function(.part, .tags, ...) world(paste0(name, ", ", .part), .tags, ..., .within = name)
  own(
    "slope", "t slope zero overall t_test two_sided", of_coefficient(model, "x", 0.9),
    alpha = 0.1, F = summary(model)$fstatistic[1]
  )
  for (side in c("greater", "less")) {
    test <- cor.test(x, y, alternative = side)
    own(side, paste("t slope zero t_test", side), t = test$statistic, p_value = test$p.value)
  }
  shifted <- coef(summary(lm(y ~ x + offset(0.5 * x))))["x", ]
  own(
    "slope against 0.5", "t slope overall t_test two_sided", of_coefficient(model, "x", 0.95)[1:2],
    null = 0.5, t = shifted[3], p_value = shifted[4], F = summary(model)$fstatistic[1]
  )
  own("intercept", "t zero t_test two_sided", of_coefficient(model, "(Intercept)", 0.99))
  new <- predict(model, data.frame(x = x[row]), interval = "prediction", level = 0.8)
  own("new observation", "t two_sided", limits(new[1], of_point(model, data.frame(x = x[row]))$se_prediction, new[2:3], 0.8))
  ends <- cor.test(x, y, conf.level = 0.9)$conf.int
  error <- diff(atanh(ends)) / 2 / qnorm(0.95)
  own(
    "correlation", "correlation z wald two_sided", limits(atanh(cor(x, y)), error, atanh(ends), 0.9),
    fisher_z = atanh(cor(x, y)), se_fisher_z = error, r_lower = ends[1], r_upper = ends[2]
  )
  own("correlation against 0.3", "correlation", null_r = 0.3, null = atanh(0.3))
  own("three intervals", "t two_sided", family = 3, level = 0.9, critical = root(function(t) {
    p.adjust(2 * pt(-t, df.residual(model)), "bonferroni", 3) - 0.1
  }, c(1.5, 9)))
  # The band holds if the estimates' squared distance from the truth, which is 2 F, is at most W squared.
  multiple <- root(function(w) pf(w^2 / 2, 2, df.residual(model)) - 0.9, c(0, 9))
  own("a band", "band t two_sided", level = 0.9, f_band = qf(0.9, 2, df.residual(model)), critical = multiple)
  own("sigma", "spread two_sided", of_spread(sigma(model), df.residual(model), 0.9))
  own("sigma, from one side", "spread one_sided", of_spread(sigma(model), df.residual(model), 0.9, tail = 0.1))
}
line("trees", trees$Height, trees$Volume, 31)
line("cars", mtcars$qsec, mtcars$hp, 29)

model <- lm(dist ~ 0 + speed, cars)
with(cars, world(
  "through the origin", "origin t zero t_test two_sided", of_coefficient(model, "speed", 0.95),
  n = nobs(model), df = df.residual(model), sum_xx = sum(speed^2), sum_xy = sum(speed * dist), sum_yy = sum(dist^2),
  slope_through_origin = coef(model), se_slope = sqrt(vcov(model)[1]), sse = deviance(model), mse = sigma(model)^2,
  k = model$rank, df_total = sum(anova(model)$Df), sst = sum(anova(model)$`Sum Sq`), r_squared = r2(model),
  adjusted_r_squared = summary(model)$adj.r.squared, x_0 = speed[40], fitted = fitted(model)[40],
  leverage = hatvalues(model)[40], of_point(model, cars[40, ])
))

# Multiple regression
model <- lm(mpg ~ wt + hp + qsec + drat, mtcars)
smaller <- lm(mpg ~ wt + hp, mtcars)
full <- sigma(lm(mpg ~ ., mtcars))^2
world(
  "four predictors", "regression intercept", of_fit(model, 17), of_point(model, mtcars[17, ]),
  mse_full = full, mallows_cp = extractAIC(model, scale = full)[2]
)
own <- function(.part, .tags, ...) world(paste("four predictors,", .part), .tags, ..., .within = "four predictors")
overall <- anova(lm(mpg ~ 1, mtcars), model)
own("overall", "overall f_test upper_f", of_f_test(overall), level = 0.99, f_critical = qf(0.99, 4, 27))
table <- anova(smaller, model)
own(
  "against two", "partial f_test", of_f_test(table),
  sse_reduced = deviance(smaller), r_squared_reduced = r2(smaller), df_reduced = df.residual(smaller),
  k_reduced = smaller$rank - 1, q = table$Df[2], ss_extra = table$`Sum of Sq`[2],
  partial_r_squared = r2(lm(resid(smaller) ~ wt + hp + qsec + drat, mtcars))
)
others <- lm(hp ~ wt + qsec + drat, mtcars)
own(
  "one coefficient", "t coefficient zero t_test two_sided", of_coefficient(model, "hp", 0.95), of_x(mtcars$hp)[-1],
  c_jj = summary(model)$cov.unscaled["hp", "hp"], vif = solve(cor(model.matrix(model)[, -1]))["hp", "hp"],
  r_squared_j = r2(others), tolerance = deviance(others) / squares(mtcars$hp), slope = coef(model)["hp"],
  standardized_slope = coef(update(model, data = data.frame(scale(mtcars))))["hp"]
)
V <- vcov(model)
own(
  "a contrast", "t contrast zero t_test two_sided",
  of_coefficient(lm(mpg ~ wt + hp + I(qsec + drat) + qsec, mtcars), "qsec", 0.95),
  estimate_1 = coef(model)["qsec"], estimate_2 = coef(model)["drat"], se_1 = sqrt(V["qsec", "qsec"]),
  se_2 = sqrt(V["drat", "drat"]), cov_12 = V["qsec", "drat"]
)
with(mtcars, world(
  "two predictors", "regression intercept two_predictors",
  r_squared = r2(smaller), r_y1 = cor(mpg, wt), r_y2 = cor(mpg, hp), r_12 = cor(wt, hp), r_squared_j = r2(lm(wt ~ hp)),
  partial_r = cor(resid(lm(mpg ~ hp)), resid(lm(wt ~ hp)))
))

# Lack of fit, and one way
model <- lm(dist ~ speed, cars)
table <- anova(model, lm(dist ~ factor(speed), cars))
world(
  "lack of fit", "regression intercept line lack_of_fit f_test", of_f_test(table),
  n = nobs(model), k = model$rank - 1, df = df.residual(model), sse = deviance(model),
  groups = length(unique(cars$speed)), ss_pure_error = table$RSS[2], ss_lack_of_fit = table$`Sum of Sq`[2]
)
model <- lm(weight ~ feed, chickwts)
table <- anova(model)
world(
  "one way", "one_way f_test", of_f_test(anova(update(model, ~1), model)),
  n = nobs(model), groups = nlevels(chickwts$feed), df = df.residual(model), df_total = sum(table$Df),
  sst = squares(chickwts$weight), sse = deviance(model), ss_between = table$`Sum Sq`[1],
  ms_between = table$`Mean Sq`[1], mse = table$`Mean Sq`[2], sigma = sigma(model), r_squared = r2(model)
)
# qtukey() has only four decimals, so the range of k normal values is integrated over the distribution of s.
range_below <- function(q, k, df) {
  area <- function(f, from, to) integrate(f, from, to, rel.tol = 1e-12)$value
  of_range <- function(w) area(function(z) k * dnorm(z) * (pnorm(z + w) - pnorm(z))^(k - 1), -9, 9)
  area(function(s) sapply(q * s, of_range) * dchisq(df * s^2, df) * 2 * df * s, 0, 4)
}
model <- aov(weight ~ group, PlantGrowth)
q <- root(function(q) range_below(q, 3, 27) - 0.95, c(3, 4))
pair <- TukeyHSD(model)$group[1, ]
world(
  "equal groups", "one_way two_sided",
  n = nobs(model), groups = 3, group_size = 10, df = df.residual(model), mse = sigma(model)^2, level = 0.95,
  q_critical = q, hsd = (pair[["upr"]] - pair[["diff"]]) * q / qtukey(0.95, 3, 27)
)

# Curves
model <- lm(mpg ~ hp + I(hp^2), mtcars)
curve <- function(x) at(model, hp = x)
turn <- root(function(x) slope_of(curve, x), c(0, 500))
world(
  "a quadratic", "quadratic intercept", of_fit(model, 5),
  b_0 = coef(model)[1], b_1 = coef(model)[2], b_2 = coef(model)[3], x_0 = mtcars$hp[5],
  slope_at = slope_of(curve, mtcars$hp[5]), change = 20, change_in_fitted = diff(curve(mtcars$hp[5] + c(0, 20))),
  turning_point = turn, extreme_value = curve(turn)
)
model <- lm(mpg ~ wt * hp, mtcars)
world(
  "a product", "product",
  b_1 = coef(model)["wt"], b_product = coef(model)["wt:hp"], z_0 = 150,
  slope_at = slope_of(function(x) at(model, wt = x, hp = 150), 3)
)
percent <- function(model, ...) 100 * diff(exp(at(model, ...))) / exp(at(model, ...))[1]
model <- lm(log(mpg) ~ wt, mtcars)
centre <- at(model, wt = 3)
world(
  "log y", "logs",
  intercept = coef(model)[1], slope = coef(model)[2], x_0 = 3, log_fitted = centre, mse = sigma(model)^2,
  median_response = qlnorm(0.5, centre, sigma(model)),
  mean_response = integrate(function(y) y * dlnorm(y, centre, sigma(model)), 0, 200, rel.tol = 1e-13)$value
)
own <- function(.part, .tags, ...) world(paste("log y,", .part), .tags, ..., .within = "log y")
# Limits over a step are those per unit of a predictor that is measured in such steps.
in_steps <- function(step) {
  ends <- 100 * expm1(confint(lm(log(mpg) ~ I(wt / step), mtcars))[2, ])
  c(of_coefficient(model, "wt", 0.95)[1:7], percent_change_lower = ends[[1]], percent_change_upper = ends[[2]])
}
own("per unit", "", in_steps(1), percent_change = percent(model, wt = 3:4))
own("over a step", "rise", in_steps(0.4), change = 0.4, percent_change = percent(model, wt = c(3, 3.4)))
own("against -20 percent", "", null_percent_change = -20, null = log1p(-0.2))
model <- lm(log(Volume) ~ log(Girth), trees)
world(
  "log-log", "logs",
  slope = coef(model)[2], elasticity = coef(model)[2], factor = 1.5, percent_change = percent(model, Girth = c(10, 15))
)

# Logits. A second fit starts from the first, so that its weights are those of the estimates.
settled <- function(formula, family, data, start = NULL) {
  first <- glm(formula, family, data, start = start, control = list(epsilon = 1e-14))
  glm(formula, family, data, start = coef(first))
}
model <- settled(am ~ wt, binomial, mtcars)
chance <- function(x) unname(predict(model, data.frame(wt = x), type = "response"))
odds <- function(x) dbinom(1, 1, chance(x)) / dbinom(0, 1, chance(x))
world(
  "a logit", "logit",
  n = nobs(model), k = model$rank - 1, intercept = coef(model)[1], slope = coef(model)[2], x_0 = 2.8,
  log_odds = at(model, wt = 2.8), probability = chance(2.8), odds = odds(2.8),
  marginal_effect = eval(D(quote(1 / (1 + exp(-a - b * x))), "x"), list(a = coef(model)[1], b = coef(model)[2], x = 2.8)),
  deviance = deviance(model), null_deviance = model$null.deviance, aic = AIC(model), bic = BIC(model),
  log_likelihood = c(logLik(model)), likelihood_parameters = attr(logLik(model), "df"),
  pseudo_r_squared = 1 - c(logLik(model)) / c(logLik(settled(am ~ 1, binomial, mtcars)))
)
own <- function(.part, .tags, ...) world(paste("a logit,", .part), .tags, ..., .within = "a logit")
ends <- exp(confint.default(model, "wt", 0.9))
own(
  "per unit", "z wald zero z_test two_sided", of_coefficient(model, "wt", 0.9, confint.default),
  odds_ratio = odds(4) / odds(3), odds_ratio_lower = ends[1], odds_ratio_upper = ends[2]
)
ends <- exp(confint.default(settled(am ~ I(wt / 0.5), binomial, mtcars), 2, 0.9))
own(
  "over a step", "rise", of_coefficient(model, "wt", 0.9, confint.default)[1:7],
  change = 0.5, odds_ratio = odds(3.5) / odds(3), odds_ratio_lower = ends[1], odds_ratio_upper = ends[2]
)
shifted <- coef(summary(settled(am ~ wt + offset(-2 * wt), binomial, mtcars)))["wt", ]
own(
  "against -2", "z wald z_test two_sided", of_coefficient(model, "wt", 0.9, confint.default)[1:2],
  null = -2, null_odds_ratio = exp(-2), z = shifted[3], p_value = shifted[4]
)
table <- anova(model, test = "Chisq")
own("against no slope", "chi_squared_test", chi_squared = table$Deviance[2], df = table$Df[2], p_value = table$`Pr(>Chi)`[2])
model <- settled(am ~ wt + hp, binomial, mtcars)
table <- anova(settled(am ~ 1, binomial, mtcars), model, test = "Chisq")
world(
  "a deviance", "logit intercept deviance_test",
  n = nobs(model), k = model$rank - 1, df = df.residual(model), q = table$Df[2], deviance = deviance(model),
  null_deviance = model$null.deviance, chi_squared = table$Deviance[2], p_value = table$`Pr(>Chi)`[2]
)

# One sample. With an odd number of values, the hinges of a box plot are the quartiles.
x <- sort(trees$Height)
is_out <- function(i) function(value) (value %in% boxplot.stats(replace(x, i, value))$out) - 0.5
test <- t.test(x, mu = 74, conf.level = 0.9)
world(
  "a mean", "mean one_sample t t_test two_sided", of_x(x), of_t_test(test, mean(x)),
  se_xbar = test$stderr, q_1 = quantile(x, 0.25), q_3 = quantile(x, 0.75), iqr = IQR(x),
  lower_fence = root(is_out(1), c(0, x[2])), upper_fence = root(is_out(31), c(x[30], 200))
)
test <- t.test(x, mu = 74, alternative = "greater", conf.level = 0.9)
margin <- mean(x) - test$conf.int[1]
world("a mean, from below", "mean t one_sided", df = test$parameter, level = 0.9, critical = margin / test$stderr)
world("a known deviation, from below", "mean z one_sided", level = 0.9, critical = qnorm(0.9))
# A variance against a known one is a ratio of variances in which the second has infinite degrees of freedom.
tag_of <- function(side) sub(".", "_", side, fixed = TRUE)
for (sigma in c(5, 8)) for (side in c("two.sided", "greater", "less")) {
  below <- pf(var(x) / sigma^2, length(x) - 1, Inf)
  world(
    paste("a variance against", sigma^2, side), paste("mean one_sample variance_test", tag_of(side)), of_x(x),
    sigma_0 = sigma, chi_squared = sum(((x - mean(x)) / sigma)^2), df = df.residual(lm(x ~ 1)),
    p_value = switch(side, less = below, greater = 1 - below, 1 - abs(1 - 2 * below))
  )
}
known <- coef(summary(glm(x - 74 ~ 1), dispersion = 6^2))
world(
  "a known deviation", "mean one_sample known_spread z wald two_sided",
  limits(mean(x), known[2], qnorm(c(0.025, 0.975), mean(x), known[2]), 0.95),
  n = length(x), population_sd = 6, mu_0 = 74, null = 74, se_xbar = known[2], z = known[3], x_0 = 65,
  z_score = qnorm(pnorm(65, 74, 6)), area_below = pnorm(65, 74, 6), area_above = pnorm(65, 74, 6, lower.tail = FALSE)
)
# The size at which an estimate falls within a margin with some chance, given its deviation in one observation.
sizes <- function(deviation, margin, level) {
  covered <- function(n) pnorm(margin, sd = deviation / sqrt(n)) - pnorm(-margin, sd = deviation / sqrt(n))
  list(
    margin = margin, level = level, critical = qnorm((1 + level) / 2),
    n_needed = root(function(n) covered(n) - level, c(1, 5000)), sample_size = min(which(covered(1:5000) >= level))
  )
}
world("the size for a mean", "mean z", sizes(6, 1.5, 0.95), population_sd = 6)
world("the size for a proportion", "proportion z", sizes(sqrt(sum((0:1 - 0.3)^2 * dbinom(0:1, 1, 0.3))), 0.04, 0.9), phat = 0.3)
with(longley, world(
  "ranks", "",
  n = length(GNP), sum_dd = sum((rank(GNP) - rank(Unemployed))^2), spearman = cor(GNP, Unemployed, method = "spearman")
))

# Two samples
pairs <- split(sleep$extra, sleep$group)
test <- t.test(pairs[[1]], pairs[[2]], paired = TRUE, mu = -1)
world(
  "pairs", "paired one_sample t t_test two_sided", of_t_test(test, test$estimate),
  n = length(pairs[[1]]), dbar = test$estimate, s_d = sd(pairs[[1]] - pairs[[2]])
)
a <- mtcars$mpg[mtcars$am == 0]
b <- mtcars$mpg[mtcars$am == 1]
model <- lm(mpg ~ I(1 - am), mtcars)
world(
  "two means", "two_means",
  n_1 = length(a), n_2 = length(b), xbar_1 = mean(a), xbar_2 = mean(b), s_1 = sd(a), s_2 = sd(b),
  mean_difference = coef(model)[2], combined_mean = mean(mtcars$mpg), s_pooled = sigma(model),
  pooled_variance = anova(model)$`Mean Sq`[2], cohens_d = coef(update(model, mpg / sigma(model) ~ .))[2],
  F = var.test(a, b)$statistic
)
for (kind in c("welch", "pooled")) {
  test <- t.test(a, b, var.equal = kind == "pooled", mu = -5)
  world(paste("two means,", kind), paste(kind, "t t_test two_sided"), of_t_test(test, coef(model)[2]), .within = "two means")
}
for (side in c("two.sided", "greater", "less")) for (ratio in c(1, 0.25)) {
  test <- var.test(a, b, ratio, side)
  world(
    paste("two variances against", ratio, side), paste("two_means variance_ratio_test", tag_of(side)),
    n_1 = length(a), n_2 = length(b), F = test$statistic, df_1 = test$parameter[1], df_2 = test$parameter[2],
    p_value = test$p.value, level = 0.95,
    f_critical = test$statistic / test$conf.int[if (side == "less") 2 else 1] * ratio
  )
}

# Proportions. prop.test() gives the square of z.
z_of <- function(test, sign) sign * sqrt(test$statistic)
model <- settled(am ~ 1, binomial("identity"), mtcars, 0.5)
world(
  "a proportion", "proportion z", of_coefficient(model, 1, 0.95, confint.default)[1:7],
  n = nobs(model), successes = sum(mtcars$am), phat = mean(mtcars$am), p_0 = 0.6
)
for (side in c("two.sided", "greater", "less")) {
  test <- prop.test(sum(mtcars$am), nrow(mtcars), 0.6, side, correct = FALSE)
  tag <- tag_of(side)
  world(paste("a proportion,", tag), paste("z_test", tag), z = z_of(test, -1), p_value = test$p.value, .within = "a proportion")
}
counts <- table(-mtcars$vs, -mtcars$am)
test <- prop.test(counts, correct = FALSE, conf.level = 0.9)
effect <- function(link) coef(summary(settled(am ~ vs, binomial(link), mtcars, c(binomial(link)$linkfun(0.4), 0))))["vs", ]
world(
  "two proportions", "two_proportions z zero z_test two_sided",
  limits(effect("identity")[[1]], effect("identity")[[2]], test$conf.int, 0.9),
  n_1 = sum(counts[1, ]), n_2 = sum(counts[2, ]), successes_1 = counts[1, 1], successes_2 = counts[2, 1],
  phat_1 = test$estimate[1], phat_2 = test$estimate[2], phat_pooled = mean(mtcars$am),
  proportion_difference = effect("identity")[1], relative_risk = exp(effect("log")[1]),
  odds_ratio = exp(effect("logit")[1]), z = z_of(test, 1), p_value = test$p.value
)

# Rows, for the formulas in sums and in matrices, under their own symbols.
model <- lm(demand ~ Time + I(Time^2), BOD)
X <- model.matrix(model)
z <- c(0, 1, 0, 0, 1, 1)
k <- round(BOD$demand)
exactly <- glm.control(epsilon = 1e-15, maxit = 100)
logistic <- glm(z ~ Time, binomial, BOD, control = exactly)
counts <- glm(k ~ Time, poisson, BOD, control = exactly)
w <- c(3, 1, 4, 1, 5, 9)
weighted <- lm(demand ~ Time, BOD, weights = w)
staged <- lm(BOD$demand ~ fitted(lm(Time ~ z, BOD)))
with_penalty <- function(X, rows, y) qr.coef(qr(rbind(X, rows)), rbind(as.matrix(y), matrix(0, nrow(rows), NCOL(y))))
long <- lm(demand ~ Time + z, BOD)
Z <- cbind(1, z, w)
P <- fitted(lm(diag(6) ~ 0 + Z + k))
with(BOD, section("rows", "sums", NULL, list(
  w_i = w, xbar_w = weighted.mean(Time, w), ybar_w = weighted.mean(demand, w), b_W = coef(weighted)[[2]],
  V_W = vcov(weighted)[2, 2], sigma = sigma(weighted), zbar = mean(z), b_IV = coef(staged)[[2]],
  V_IV = sigma(weighted)^2 * summary(staged)$cov.unscaled[2, 2],
  lambda = 2.5, b_R = with_penalty(cbind(1, Time), cbind(0, sqrt(2.5)), demand)[[2]],
  beta_1 = coef(long)[[2]], beta_2 = coef(long)[[3]], S_xz = cov(Time, z) * 5, m = coef(lm(fitted(long) ~ Time))[[2]],
  z_i = z, p_i = fitted(logistic), l_B = c(logLik(logistic)), J_B = solve(vcov(logistic))[2, 2],
  k_i = k, mu_i = fitted(counts), l_P = c(logLik(counts)) + sum(lfactorial(k)), J_P = solve(vcov(counts))[2, 2],
  n = nobs(model), x_i = Time, y_i = demand, xbar = mean(Time), ybar = mean(demand), yhat_i = fitted(model),
  e_i = resid(model), h_i = hatvalues(model), S_xx = squares(Time), S_xy = cov(Time, demand) * (nobs(model) - 1),
  SSE = deviance(model), PRESS = sum(sapply(1:6, function(i) demand[i] - predict(update(model, data = BOD[-i, ]), BOD[i, ]))^2)
)))
section("rows", "matrices", NULL, list(
  Z = Z, b_IV = coef(lm(BOD$demand ~ 0 + fitted(lm(X ~ 0 + Z)))), P = P, b_2 = coef(lm(BOD$demand ~ 0 + I(P %*% X))),
  lambda = 2.5, V_R = sigma(model)^2 * tcrossprod(with_penalty(X, sqrt(2.5) * diag(3), diag(6))),
  n = nrow(X), p = ncol(X), X = X, y = BOD$demand, betahat = coef(model), H = fitted(lm(diag(6) ~ 0 + X)),
  yhat = fitted(model), v = resid(model), MSE = sigma(model)^2, SSE = deviance(model), V = vcov(model),
  x_0 = c(1, 6, 36), h_0 = predict(model, data.frame(Time = 6), se.fit = TRUE, scale = 1)$se.fit^2
))

writeLines(lines, "catalogue.toml")
