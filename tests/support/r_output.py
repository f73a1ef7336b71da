"""What R prints, for the tests of both readers of it."""

# summary(lm(mpg ~ wt + I(hp^2), mtcars))
SUMMARY = """
Call:
lm(formula = mpg ~ wt + I(hp^2), data = mtcars)

Residuals:
    Min      1Q  Median      3Q     Max
-4.1597 -1.9781 -0.0996  1.4889  6.3624

Coefficients:
              Estimate Std. Error t value Pr(>|t|)
(Intercept)  3.609e+01  1.767e+00  20.422  < 2e-16 ***
wt          -4.438e+00  6.112e-01  -7.261 5.38e-08 ***
I(hp^2)     -6.595e-05  2.462e-05  -2.679    0.012 *
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

Residual standard error: 2.774 on 29 degrees of freedom
Multiple R-squared:  0.8019,	Adjusted R-squared:  0.7882
F-statistic: 58.68 on 2 and 29 DF,  p-value: 6.395e-11
"""
