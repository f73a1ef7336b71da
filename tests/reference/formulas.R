# Generates seeded `~` formulas, and records what lm() makes of each.
# Run from this folder: Rscript formulas.R [seed] [count]
options <- as.integer(commandArgs(TRUE))
set.seed(if (length(options) > 0) options[1] else 1)
count <- if (length(options) > 1) options[2] else 600

# Every combination of the factors and logicals comes twice, so that most interactions can be estimated.
d <- expand.grid(g = c("a", "b", "c"), h = c("u", "v"), L = c(FALSE, TRUE), M = c(FALSE, TRUE), copy = 1:2)[1:4]
n <- nrow(d)
d$k <- sample(rep(c(1, 2, 4), n / 3))
d$x <- sample(10:90, n) / 10
d$z <- sample(1:9, n, TRUE)
d$pi <- sample(5:60, n) / 10
d$y <- sample(10:99, n)
write.csv(d, "formulas_data.csv", row.names = FALSE, quote = FALSE)

pick <- function(...) sample(c(...), 1)
number <- function() pick("x", "z", "x", "z", "k", "pi")
arithmetic <- function(depth) {
  if (depth == 0) return(number())
  a <- arithmetic(depth - 1)
  b <- number()
  sprintf(pick(
    "%1$s + %2$s^2", "%1$s*%2$s", "%1$s/%2$s", "%1$s/2*%2$s", "(%1$s - 3)*%2$s", "-%2$s^2 + %1$s", "%2$s^-1*%1$s",
    "%2$s**2 - %1$s", "%2$s^1/2*%1$s", "%1$s*L + %2$s", "(%2$s > 3)*%1$s", "1e-1*%1$s*%2$s", "%2$s^0.5*%1$s",
    "pmax(%1$s, %2$s)", "%1$s*pmin(%2$s, 3)", "abs(%1$s - 2*%2$s)", "log(%2$s)^2*%1$s", "2^(%2$s/4) + %1$s"
  ), a, b)
}
transformed <- function() sprintf(pick(
  "log(%s)", "log2(%s)", "log10(%s)", "log(%s, 3)", "sqrt(%s)", "exp(%s/4)", "sin(%s)", "cos(%s)", "tan(%s/7)",
  "sinh(%s/3)", "cosh(%s/3)", "tanh(%s/5)", "plogis(%s - 3)", "abs(%s - 3)", "pmax(%s - 3, 0)", "pmin(%s, 3)", "I(%s)",
  "I(%s^2)", "poly(%s, 2, raw=TRUE)", "poly(%s, degree=2, raw=T)"
), number())
variable <- function() switch(
  sample(7, 1, prob = c(28, 18, 20, 9, 6, 11, 8)),
  number(),
  pick("L", "M"),
  pick("g", "h"),
  pick("factor(k)", "factor(k)", "as.factor(k)", "factor(g)", "C(h)", "factor(L)", "relevel(g, ref='b')"),
  pick("I(x > 5)", "I(z <= 4)", "I(k == 2)", "I(k != 1)", "I(x > 3 & z < 7)", "I(L)", "I(L*1)", "I((x > 5))"),
  transformed(),
  sprintf("I(%s)", arithmetic(sample(2, 1)))
)
term <- function(depth) {
  if (depth == 0) return(variable())
  switch(
    sample(6, 1, prob = c(30, 28, 20, 8, 8, 6)),
    variable(),
    paste0(term(depth - 1), ":", variable()),
    paste0(variable(), " * ", term(depth - 1)),
    sprintf("(%s)%s%s", terms_sum(depth - 1, 2), pick(":", " * "), variable()),
    sprintf("(%s)", terms_sum(depth - 1, 2)),
    sprintf("(%s)%s", terms_sum(0, sample(2:3, 1)), pick("^2", "**2", "^3"))
  )
}
terms_sum <- function(depth, length) {
  parts <- paste(" +", replicate(length, term(depth)))
  if (runif(1) < 0.15) parts <- c(parts, paste(" -", pick(term(1), substring(parts[1], 4), "x", "L", "g")))
  if (runif(1) < 0.25) parts <- append(parts, pick(" - 1", " + 0", " + 1", " - 0", " + -1"), sample(0:length, 1))
  sub("^ (\\+ )?", "", paste(parts, collapse = ""))
}
formula_text <- function() {
  right <- terms_sum(sample(1:2, 1), sample(3, 1))
  if (runif(1) < 0.03) right <- paste(". +", right)
  if (runif(1) < 0.1) right <- paste(right, pick("+ offset(z)", "+ offset(z) + offset(z)", "+ offset(2*x) + offset(z)"))
  if (runif(1) < 0.02) right <- paste(right, pick("+ I(x*min(z, 3))", "+ I(x/max(x))", "- offset(z)", "+ x:offset(z)"))
  paste(pick(rep("y", 8), "log(y)", "I(y/2)"), "~", right)
}

# The fitted values are kept as three weighted sums, with the weights sin(i), sin(2i) and sin(3i) for row i.
weights <- sin(outer(1:3, 1:n))
digits <- function(values) paste(sprintf("%.8g", values), collapse = " ")
record <- function(text) {
  model <- tryCatch(lm(as.formula(text), d), error = function(e) NULL, warning = function(w) NULL)
  if (is.null(model) || model$rank == 0 || length(coef(model)) > 24) return(NULL)
  if (kappa(model$qr) > 1e6 && !anyNA(coef(model))) return(NULL)  # R's own digits would be in doubt
  rows <- head(anova(model), -1)
  data.frame(
    formula = text, aliased = sum(is.na(coef(model))), df = model$df.residual,
    fitted = digits(weights %*% fitted(model)), term_df = digits(rows$Df), term_ss = digits(rows$`Sum Sq`)
  )
}
cases <- list()
while (length(cases) < count) {
  text <- formula_text()
  cases[[text]] <- record(text)
}
output <- file("formulas.tsv", "w")
writeLines(paste("#", R.version.string), output)
write.table(do.call(rbind, cases), output, sep = "\t", row.names = FALSE, quote = FALSE)
close(output)
