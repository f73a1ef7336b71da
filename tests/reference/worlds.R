# Values of the catalogue's entries at the numbers of symreg/catalogue/data/worlds.toml, each by another route than the
# entry's own. Run it in this folder:  Rscript worlds.R > worlds.toml
cat("# Written by worlds.R, with", R.version.string, "\n")
put <- function(entry, world, value) {
  cat(sprintf('%s = { world = "%s", value = [%s] }\n', entry, world, paste(sprintf("%.15g", t(value)), collapse = ", ")))
}
over <- function(f, low, high) integrate(f, low, high, rel.tol = 1e-12)$value
moments <- function(name, mean_of) {
  centre <- mean_of(identity)
  put(paste0(name, "_mean"), name, centre)
  put(paste0(name, "_variance"), name, mean_of(function(x) (x - centre)^2))
}
continuous <- function(name, density, x, low, high) {
  put(paste0(name, "_density"), name, density(x))
  moments(name, function(g) over(function(x) g(x) * density(x), low, high))
}

# A line
x <- c(1.3, 2.9, 4.1, 5.3, 8.9, 9.7, 14.3)
y <- c(3.1, 2.3, 7.9, 6.1, 13.7, 10.3, 22.9)
fit <- lm(y ~ x)
put("sst_by_definition", "line", sum(anova(fit)$`Sum Sq`))
put("ss_regression_by_definition", "line", anova(fit)$`Sum Sq`[1])
bread <- summary(fit)$cov.unscaled
hc0 <- bread %*% crossprod(model.matrix(fit) * resid(fit)) %*% bread
put("robust_variance_of_slope", "line", hc0[2, 2])
put("corrected_robust_variance_of_slope", "line", hc0[2, 2] * nobs(fit) / df.residual(fit))
put("normal_log_likelihood", "likelihood_of_a_sample", sum(dnorm(x, 2.21, 1.7, log = TRUE)))
put("pearson_chi_squared", "counts", chisq.test(c(13, 29, 41, 17), p = c(17.3, 22.1, 37.9, 22.7) / 100)$statistic)

# Matrices. The world takes n = 41.3 and k = 3.7 for the degrees of freedom.
X <- cbind(1, x[c(1, 2, 3, 5)])
y <- c(3.1, 2.3, 7.9, 13.7)
Omega <- rbind(c(2.3, .7, .1, 0), c(.7, 1.9, .3, .2), c(.1, .3, 3.1, .5), c(0, .2, .5, 1.3))
mse <- deviance(lm(y ~ X - 1)) / (41.3 - 3.7 - 1)
put("residual_maker", "least_squares", qr.resid(qr(X), diag(4)))
put("covariance_of_residuals", "least_squares", mse * tcrossprod(qr.resid(qr(X), diag(4))))
put("ridge_coefficients", "least_squares", qr.coef(qr(rbind(X, sqrt(0.71) * diag(2))), c(y, 0, 0)))
root <- t(chol(Omega))
put("sandwich", "least_squares", tcrossprod(qr.coef(qr(X), root)))
whitened <- lm(forwardsolve(root, y) ~ forwardsolve(root, X) - 1)
put("gls_coefficients", "generalized_least_squares", coef(whitened))
put("gls_covariance", "generalized_least_squares", mse * summary(whitened)$cov.unscaled)

# Four equally likely points with E(X) = 1.3, E(X²) = 7.1, E(Y) = 2.9, Var(Y) = 3.7 and E(XY) = 5.3
u <- c(1, 1, -1, -1)
v <- c(1, -1, 1, -1)
solved <- function(f) uniroot(f, c(0, 10), tol = 1e-14)$root
X <- 1.3 + u * solved(function(a) mean((1.3 + a * u)^2) - 7.1)
along <- solved(function(b) mean(X * (2.9 + b * u)) - 5.3)
Y <- 2.9 + along * u + sqrt(3.7 - along^2) * v
table <- cov.wt(cbind(X, Y, X + Y, X - Y), method = "ML")$cov
put("variance_from_moments", "moments", table[1, 1])
put("covariance_from_moments", "moments", table[1, 2])
put("population_correlation", "moments", cor(X, Y))
put("variance_of_a_sum", "moments", table[3, 3])
put("variance_of_a_difference", "moments", table[4, 4])
put("variance_of_a_linear_function", "moments", cov.wt(cbind(1.7 * X + 4.3), method = "ML")$cov)
put("mean_squared_error", "estimator", over(function(error) error^2 * dnorm(error, 2.9, sqrt(1.3)), -Inf, Inf))

both <- 0.13 * 0.71
joint <- rbind(c(both, 0.13 - both), c(0.29 - both, 0.58 + both))
put("bayes_rule", "events", prop.table(joint, 2)[1, 1])
put("conditional_probability", "events", prop.table(joint, 2)[1, 1])
put("multiplication_rule", "events", joint[1, 1])
put("addition_rule", "events", 1 - joint[2, 2])

weighted <- cov.wt(cbind(x[c(1, 2, 3, 5)], y), c(0.13, 0.29, 0.41, 0.17), method = "ML")
put("mean_by_definition", "expectations", weighted$center[1])
put("variance_by_definition", "expectations", weighted$cov[1, 1])
put("covariance_by_definition", "expectations", weighted$cov[1, 2])

put("ar1_variance", "autoregression", 1.7^2 * makeARIMA(0.37, numeric(), numeric())$Pn[1, 1])
put("ma1_variance", "moving_average", 1.7^2 * makeARIMA(numeric(), 0.37, numeric())$Pn[1, 1])
put("ma1_autocorrelation", "moving_average", ARMAacf(ma = 0.37)[2])

# Chebyshev's bound is reached by a variable that is 0 or ±ε.
spread <- function(tail) sqrt(cov.wt(cbind(c(-2.9, 0, 2.9)), c(tail / 2, 1 - tail, tail / 2), method = "ML")$cov[1])
put("chebyshev", "chebyshev", uniroot(function(tail) spread(tail) - 1.3, c(0.01, 1), tol = 1e-14)$root)

# U/(U + V) has a beta distribution, and so has Z²/(Z² + V).
put("f_as_a_ratio", "ratios", qf(pbeta(2.9 / (2.9 + 7.1), 4.3 / 2, 9.7 / 2), 4.3, 9.7))
put("t_as_a_ratio", "ratios", qt((1 + pbeta(1.3^2 / (1.3^2 + 7.1), 1 / 2, 9.7 / 2)) / 2, 9.7))

put("normal_density", "normal", dnorm(2.9, 1.3, 1.7))
put("standard_normal_density", "standard_normal", dnorm(1.3))
root <- t(chol(Omega[1:3, 1:3]))
scores <- forwardsolve(root, c(2.9, 0.7, 1.1) - c(1.3, 0.2, 2.3))
put("multivariate_normal_density", "multivariate_normal", prod(dnorm(scores) / diag(root)))
put("binomial_mass", "binomial", dbinom(5, 17, 0.37))
moments("binomial", function(g) sum(g(0:17) * dbinom(0:17, 17, 0.37)))
put("bernoulli_mass", "bernoulli", dbinom(1, 1, 0.37)^0.29 * dbinom(0, 1, 0.37)^0.71)  # at x = 0.29, between its two values
put("bernoulli_variance", "bernoulli", cov.wt(cbind(0:1), dbinom(0:1, 1, 0.37), method = "ML")$cov)
put("poisson_mass", "poisson", dpois(5, 2.9))
continuous("exponential", function(x) dexp(x, 2.9), 1.3, 0, Inf)
continuous("gamma", function(x) dgamma(x, 4.7, 2.9), 1.3, 0, Inf)
continuous("beta", function(x) dbeta(x, 4.7, 2.9), 0.37, 0, 1)
continuous("uniform", function(x) dunif(x, 1.3, 7.9), 3.1, 1.3, 7.9)
put("chi_squared_density", "chi_squared", dchisq(1.3, 4.7))
put("t_density", "student", dt(1.3, 4.7))
continuous("lognormal", function(x) dlnorm(x, 1.3, 0.7), 2.9, 0, Inf)
put("geometric_mass", "geometric", dgeom(4, 0.37))
moments("geometric", function(g) sum(g(1:200) * dgeom(0:199, 0.37)))
put("exponential_distribution_function", "exponential", pexp(1.3, 2.9))
put("normal_generating_function", "normal", over(function(x) exp(0.23 * x) * dnorm(x, 1.3, 1.7), -30, 30))
put("binomial_generating_function", "binomial", sum(exp(0.23 * 0:17) * dbinom(0:17, 17, 0.37)))
put("poisson_generating_function", "poisson", sum(exp(0.23 * 0:99) * dpois(0:99, 2.9)))
