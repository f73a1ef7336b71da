"""Standard formulas as books quote them. Each slip is reported, and the same text without it is not."""

import re
import subprocess
import sys

import pytest

from symreg import check

RULE = "misquoted-formula"

# «slip¦right» marks the one place in which the two versions differ.
SLIPS = r"""
$s^2 = \frac{1}{n-1}\sum_{i=1}^n (x_i - \bar x)«¦^2»$
$«s¦s^2» = \frac{\sum (Y_j - \overline{Y})^2}{N - 1}$
$\hat\sigma^2 = \frac{\sum (x - \bar x)^2}{n «+¦-» 1}$
$S_{xy} = \sum_{i=1}^n (x_i - \bar x)(«x¦y»_i - \bar y)$
$r = \frac{\sum (x_i - \bar x)(y_i - \bar y)}{«¦\sqrt»{\sum (x_i - \bar x)^2 \sum (y_i - \bar y)^2}}$
$\hat\beta_1 = \frac{\sum x_i y_i - n \bar x \bar y}{\sum x_i^2 - n \bar x«¦^2»}$
$\hat\beta_1 = \frac{\sum (X_i - \bar X)(Y_i - \bar Y)}{\sum (X_i - \bar «Y¦X»)^2}$
$b_0 = \bar y «+¦-» b_1 \bar x$
$\hat\alpha = \bar «x¦y» - \hat\beta \bar x$
$SST = \sum_{i=1}^n (y_i - «\hat y_i¦\bar y»)^2$
$RSS = \sum_{i=1}^n (y_i - \hat\beta_0 «+¦-» \hat\beta_1 x_i)^2$
$R^2 = «¦1 - »\frac{\sum (y_i - \hat y_i)^2}{\sum (y_i - \bar y)^2}$
$R^2 = 1 - \frac«{TSS}{RSS}¦{RSS}{TSS}»$
$R^2 = \frac{SS_{reg}}{SS_{tot}} = \frac{\sum («y¦\hat y»_i - \bar y)^2}{\sum (y_i - \bar y)^2}$
Let $SSE = \sum (y_i - \hat y_i)^2$. Then $R^2 = \frac{«SSE¦SSR»}{SST}$.
$\bar R^2 = 1 - \frac{SSR/(n «+¦-» k - 1)}{TSS/(n - 1)}$
$F = \frac{R^2/k}{(1 «+¦-» R^2)/(n - k - 1)}$
$F = \frac{(SSR_r - SSR_{ur})/q}{SSR_{«r¦ur»}/(n - k - 1)}$
$F = \frac{MSR}{MSE} \sim F(«n - p, p - 1¦p - 1, n - p»)$
$SE(\hat\beta_1) = \frac{\hat\sigma}{«¦\sqrt»{S_{xx}}}$
$\mathrm{Var}(\hat\beta_0) = \sigma^2 \left(\frac{1}{n} + \frac{\bar x«¦^2»}{S_{xx}}\right)$
$\mathrm{Cov}(\hat\beta_0, \hat\beta_1) = «¦-»\frac{\sigma^2 \bar x}{S_{xx}}$
$SE(\hat\beta_1) = \sqrt{«¦\frac1n»\frac{\frac1{n-2}\sum(X_i-\bar X)^2\hat u_i^2}{[\frac1n\sum(X_i-\bar X)^2]^2}}$
$\hat y_0 \pm t^* s \sqrt{1 + \frac{1}{n} + \frac{(x_0 - \bar x)«¦^2»}{S_{xx}}}$
$\hat{\boldsymbol\beta} = (\mathbf X' \mathbf X)«¦^{-1}» \mathbf X' \mathbf y$
$\hat\beta = («X X^T¦X^T X»)^{-1} X^T y$
$H = X (X^\top X)^{-1} X«¦^\top»$
$\hat\beta_{GLS} = (X' \Omega«¦^{-1}» X)^{-1} X' \Omega^{-1} y$
$\hat\beta \sim N(\beta, \sigma«¦^2» (X'X)^{-1})$
$t = \frac{\bar x - \mu_0}{s/«¦\sqrt»{n}}$
$\frac{\bar X - \mu}{S/\sqrt n} \sim t_{n«¦-1»}$
$\frac{(n-1) S^2}{\sigma«¦^2»} \sim \chi^2_{n-1}$
$\frac{\bar X - \mu}{\sigma«^2¦»/\sqrt n} \sim N(0, 1)$
$\bar X \sim N(\mu, \sigma^2/«\sqrt¦» n)$
$SE_{\bar x} = \sigma«^2¦»/\sqrt n$
$s_p«^2¦» = \sqrt{\frac{(n-1) s_x^2 + (m-1) s_y^2}{n + m - 2}}$
$s_p^2 = \frac{(n_1 - 1) s_1^2 + (n_2 - 1) s_«1¦2»^2}{n_1 + n_2 - 2}$
$SE = \sqrt{\frac{s_1^2}{n_1} «-¦+» \frac{s_2^2}{n_2}}$
$t = \frac{\bar x_1 - \bar x_2}{\sqrt{s_1^2/n_1 + s_2^2/n_«1¦2»}}$
$t = \frac{(\bar x_1 - \bar x_2) - (\mu_1 - \mu_2)}{s_p«^2¦» \sqrt{1/n_1 + 1/n_2}}$
$t \sim \mathrm{t}(n_1 + n_2 - «1¦2»)$
$\hat p \pm z^* «¦\sqrt»{\frac{\hat p (1 - \hat p)}{n}}$
$z = \frac{x - \mu}{\sigma«^2¦»}$
$VIF_j = \frac{1}{1 - R_j«¦^2»}$
$AIC = -2 \log L «-¦+» 2k$
$BIC = «¦-»2 \ell(\hat\theta) + p \ln n$
$p = \frac{e^{\beta_0 + \beta_1 x}}{1 «-¦+» e^{\beta_0 + \beta_1 x}}$
$\mathrm{logit}(\pi) = \log \frac«{1 - \pi}{\pi}¦{\pi}{1 - \pi}»$
$\mathrm{MSE}(\hat\theta) = \mathrm{Var}(\hat\theta) «-¦+» \mathrm{Bias}(\hat\theta, \theta)^2$
$\sigma^2 = E(X^2) - \mu«¦^2»$
$\rho = \frac{\mathrm{Cov}(X, Y)}{«¦\sqrt»{\mathrm{Var}(X) \mathrm{Var}(Y)}}$
$P(A \mid B) = \frac{P(B \mid A) P(«B¦A»)}{P(«A¦B»)}$
By Chebyshev's inequality, $P(|X - \mu| \ge k\sigma) \le \frac{1}{k«¦^2»}$.
With $X \sim \chi^2(u)$ and $Y \sim \chi^2(v)$, $F = \frac{X/u}{«\sqrt¦»{Y/v}} \sim F(u, v)$.
$f(x) = \frac{1}{\sqrt{2\pi\sigma^2}} e^{«¦-»\frac{(x - \mu)^2}{2\sigma^2}}$
$f(y_i) = \frac{1}{\sigma«^2¦» \sqrt{2\pi}} \exp\left(-\frac{(y_i - \mu)^2}{2\sigma^2}\right)$
$f(x) = \frac{1}{\sigma \sqrt{2\pi}} \exp\left(-\frac{(x - \mu)^2}{«¦2»\sigma^2}\right)$
$p(x) = (2\pi)^{-d/2} |\Sigma|^{-1/2} \exp(-\frac12 (x - \mu)^T \Sigma«¦^{-1}» (x - \mu))$
$P(X = k) = \binom{n}{k} p^k (1 - p)^{«k - n¦n - k»}$
For a binomial variable, $Var(X) = np(1 «+¦-» p)$.
A Poisson variable has $P(Y = y) = \frac{e^{«¦-»\lambda} \lambda^y}{y!}$.
The exponential distribution has $\mathrm{Var}(X) = 1/\lambda«¦^2»$.
The uniform distribution has $\mathrm{Var}(X) = (b «+¦-» a)^2/12$.
$f(x) = \frac{\beta^\alpha}{\Gamma(\alpha)} x^{\alpha «+¦-» 1} e^{-\beta x}$
$t = \frac{r \sqrt{n - «1¦2»}}{\sqrt{1 - r^2}}$
$\frac{\hat\beta_1 - \beta_1}{s/\sqrt{S_{xx}}} \sim t_{n-«1¦2»}$
$\chi^2 = \sum \frac{(O - E)«¦^2»}{E}$
$X^2 = \sum_{i=1}^k \frac{(O_i - E_i)^2}{«O¦E»_i}$
$SE \approx «¦\sqrt»{\frac{\hat p (1 - \hat p)}{n}}$
$\hat\tau = s^2 = \frac{1}{n-1}\sum (x_i «+¦-» \bar x)^2$
$\log L(\mu, \sigma^2) = -\frac n2\log(2\pi) - \frac n2\log \sigma«¦^2» - \frac1{2\sigma^2}\sum (x_i - \mu)^2$
$L = \prod_{i=1}^n \frac{1}{\sqrt{2\pi\sigma^2}} \exp(-\frac{(y_i - \beta_0 - \beta_1 x_i)«¦^2»}{2\sigma^2})$
$\ell(\beta) = -\frac{n}{2}\ln(2\pi\sigma^2) «+¦-» \frac{1}{2\sigma^2}(y - X\beta)'(y - X\beta)$
An exponential time has $f(t) = \begin{cases} \lambda e^{«¦-»\lambda t} & t \ge 0 \\ 0 & \text{otherwise} \end{cases}$.
$\bar x = «¦\frac1n» \sum\limits_{i=1}^n x_i$
$\bar W = «¦\frac1n» \sum W_i$
$s_w^2 = \frac{1}{n-1} \sum_i (w_i - \bar w)«¦^2»$
$s_1^2 = \frac{1}{n_1 - 1} \sum_{i=1}^{n_1} (x_{1i} «+¦-» \bar x_1)^2$
$\hat\beta_1 = \frac{\sum (u_i - \bar u)(v_i - \bar v)}{\sum (v_i - \bar v)«¦^2»}$
$\bar X_1 - \bar X_2 \sim N(\mu_1 - \mu_2, \sigma_1^2/n_1 «-¦+» \sigma_2^2/n_2)$
$ax + b \sim N(a\mu + b, «b¦a»^2 \sigma^2)$
$X - Y \sim N(\mu_X - \mu_Y, \sigma_X^2 «-¦+» \sigma_Y^2)$
$\mathrm{Var}(\hat\beta) = «¦\sigma^2» (X'X)^{-1}$
$SE(\hat p) = \sqrt{\hat p (1 - \hat p)«¦/n»}$
$SE = \sqrt{SE_1«¦^2» + SE_2^2}$
$AIC = -2 \log L + «¦2»k$
$\hat\beta_{ridge} = (X'X «-¦+» \lambda I)^{-1} X'y$
$\mathrm{Var}(W) = E[(W - \mu_W)«¦^2»]$
$\sigma^2 = E(X «+¦-» \mu)^2$
$\mathrm{Cov}(U, V) = E[(U - \mu_U)(«U¦V» - \mu_V)]$
$E(X) = \sum_{\text{all }x} x«^2¦» P(X = x)$
$\sigma^2 = \sum_{i=1}^k (x_i - \mu)«¦^2» p_i$
$\mathrm{Var}(Y) = \int_{-\infty}^{\infty} (y - \mu)«¦^2» f(y)\,dy$
$P(A \cup B) = P(A) + P(B) «+¦-» P(A \cap B)$
$P(E \text{ or } F) = P(E) + P(«E¦F») - P(E \text{ and } F)$
$P(B \mid A) = \frac{P(A \cap B)}{P(«B¦A»)}$
$P(A_1 \cap A_2) = P(A_1 \mid A_2) P(A_«1¦2»)$
$P(D \mid T) = \frac{P(T \mid D) P(D)}{P(T \mid D) P(D) + P(T \mid D^c) P(D«¦^c»)}$
$p(\theta \mid y) = \frac{p(y \mid \theta) p(«y¦\theta»)}{p(«\theta¦y»)}$
$\left[\bar x - t^* \frac{s}{\sqrt n}, \bar x + t^* \frac{s}{«¦\sqrt» n}\right]$
$\bar x - z \frac{\sigma«^2¦»}{\sqrt n} < \mu < \bar x + z \frac{\sigma}{\sqrt n}$
The sample variance is $\frac{1}{n-1} \sum_i (x_i - \bar x)«¦^2»$.
The hat matrix is given by $Q = X (X'X)«¦^{-1}» X'$.
$\chi^2 = \sum_{i=1}^r \sum_{j=1}^c \frac{(O_{ij} - E_{ij})«¦^2»}{E_{ij}}$
$f(x) = \frac{1}{2^{k/2} \Gamma(k/2)} x^{k/2«¦-1»} e^{-x/2}$
$f(x) = \frac{\eta^\kappa}{\Gamma(\kappa)} x^{\kappa - 1} e^{«¦-»\eta x}$
$M_X(t) = \exp(\mu t + \sigma«¦^2» t^2/2)$
An AR(1) process has $\gamma_0 = \frac{\sigma^2}{1 - \phi«¦^2»}$.
""".strip().splitlines()


def version(text, *, is_faulty):
    return re.sub("«(.*?)¦(.*?)»", r"\1" if is_faulty else r"\2", text)


@pytest.mark.parametrize("text", SLIPS)
def test_a_slip_is_reported_and_the_right_formula_is_not(findings, text):
    assert findings(version(text, is_faulty=True)).count((RULE, "warning")) == 1
    assert findings(version(text, is_faulty=False)) == []


@pytest.mark.parametrize(
    "text",
    [
        r"$s^2 = \frac{1}{n} \sum (x_i - \bar x)^2$",
        r"$R^2 = SSE/SST = 1 - SSR/SST$",
        r"$\hat\sigma^2 = RSS/(n - 3)$",
        r"$F = \frac{SSR/(p - 1)}{SSE/(n - p)}$",
        r"$t = \frac{\bar d}{s/\sqrt n}$",
        r"$\bar x \pm \sigma/\sqrt n$",
        r"$\bar X \sim N(\mu, \sigma/\sqrt n)$",
        r"$\hat\beta = \sum x_i y_i / \sum x_i^2$",
        r"$\hat y = x^T \hat\beta$",
        r"$D_i = \frac{r_i^2 h_i}{p (1 - h_i)^2}$",
        r"$\bar X \sim N(120, \sigma^2)$",
        r"$\mathrm{Var}(Z) = \frac{1}{\sigma_X^2} \cdot \sigma_X^2$",
        r"$AIC = \ell(\hat\theta) - k$",
        r"$\mu = \exp(\beta_0 + \beta_1 x)$",
        r"The exponential distribution has $f(x) = \frac{1}{\theta} e^{-x/\theta}$.",
        r"The half-normal density is $f(x) = \frac{2}{\sqrt{2\pi}} e^{-x^2/2}$.",
        r"$\mathrm{Var}(X) = 1/\lambda$",
        r"Unlike the exponential family at large, a Poisson count has $\mathrm{Var}(y) = E(y)$.",
        r"Let $Z = X^2$, $t = T - 1$ and $d = 1/p$.",
        r"$P(A \cup B) = P(A) + P(B)$ and $P(A \cap B) = P(A) P(B)$",
        r"$\bar x = \sum_i w_i x_i$ and $\mu = \sum_i \lambda_i$",
        r"The geometric distribution has $P(X = k) = p (1 - p)^k$.",
        r"$S^2 = \frac{\sum (e_i - \bar e)^2}{n - 2}$",
        r"$\bar X_1 - \bar X_2 \sim N(\mu_1 - \mu_2, \sigma^2/n + \sigma^2/n)$",
        r"$\sigma^2 = n \frac{M}{M + N} (1 - \frac{M}{M + N})$",
        r"$ESS = \sum (\hat y_i - \bar y)^2 = \sum (\bar y - \bar y)^2 = 0$",
        r"$RSS = \sum (\hat y_i - y_i)^2 = \sum (\bar y - y_i)^2 = TSS$",
        r"$R^2 = 1 - \frac{\sum (y_i - \bar y)^2}{\sum (y_i - \bar y)^2} = 0$",
        r"For a binary outcome, $s^2 = \frac1n \sum Y_i^2 - \bar Y^2 = \frac1n \sum Y_i - \bar Y^2$",
        r"$\tilde s^2 = \frac{1}{n-1} \sum (W_i - \bar W)^2$",
        r"$\hat\sigma_i^2 = \sum_t (x_{it} - \bar x_i)^2$",
        r"The line $\hat x = b_0 + b_1 y$ has $b_0 = \bar x - b_1 \bar y$.",
        r"Regressing $x$ on $y$ instead, the slope is $b_1 = r\frac{s_x}{s_y}$.",
        r"With the intercept known, $t = \frac{\hat\beta_1 - \beta_1}{SE(\hat\beta_1)} \sim t_{n-1}$.",
        r"Neyman's modified statistic is $\chi^2 = \sum \frac{(O_i - E_i)^2}{O_i}$.",
        "Which is the slope?\n\n(a) $b_1 = r s_x/s_y$\n(b) $b_1 = r s_y/s_x$",
        r"It is not true that $b_0 = \bar y + b_1 \bar x$.",
    ],
)
def test_a_convention_a_special_case_or_the_authors_own_formula_is_left_alone(findings, text):
    assert findings(text) == []


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (r"$SER = \frac{SSE}{n - \mathbf{k} - 1}$", "SER = sqrt(SSE/(n - k - 1));"),
        (r"$t = \frac{\bar y_A - \bar y_B}{\sqrt{s_A^2/n_A + s_A^2/n_B}}$", "s_B^2/n_B"),
        (r"$\bar x \pm z_{1 - \frac{\alpha}{2}} \frac{s}{n}$", "z_{1-alpha/2}"),
        (r"$\mathrm{Var}(W) = E[W - \mu_W]$", "Var(W) = E((W - mu_W)^2);"),
        (r"$s^2 = \frac1n \sum (x_i - \bar x^2)$", "(x_i - xbar)^2;"),
        (r"$P(A \cup B) = P(A) + P(B) + P(A \cap B)$", "P(A or B) = P(A) + P(B) - P(A, B);"),
        (r"$P(B \mid A) = P(A \cap B)/P(B)$", "P(B | A) = P(A, B)/P(A);"),
    ],
)
def test_the_right_form_is_one_that_the_author_can_read(read, text, form):
    assert any(form in placed.step.message for placed in read(text).entries)


@pytest.mark.parametrize("exponent", ["-(-2.1 + 0.59 x)", "2.1 - 0.59 x", "-(-0.2 - 0.41 x)", "-(0.2 - 0.41 x)"])
def test_a_fitted_equation_is_no_misquotation_whatever_its_numbers(findings, exponent):
    assert findings(rf"The logistic model gives $p = \frac{{1}}{{1 + \exp({exponent})}}$.") == []


def test_a_finding_shows_the_right_form_in_the_authors_symbols(read):
    (placed,) = read(r"$\hat\beta_1 = r \frac{s_X}{s_Y}$").entries
    assert "betahat_1 = r * (s_Y/s_X)" in placed.step.message


@pytest.mark.parametrize(
    "text",
    [
        r"$\hat\beta_1 = \frac{\sum x_i y_i - n \bar x \bar y}{\sum x_i^2 - n \bar x^2}$",
        r"$R^2 = (TSS - RSS)/TSS$",
        r"$P(A \cup B) = P(A) + P(B) - P(A \cap B)$",
        r"$\mathrm{Var}(W) = E[(W - \mu_W)^2]$",
        r"$t = \sqrt n (\bar y - \mu_0)/s$",
        r"$\mathbf b = (\mathbf X' \mathbf X)^{-1} \mathbf X' \mathbf Y$",
        r"$f(x) = \frac{1}{\sqrt{2\pi}\sigma} e^{-\frac12 \left(\frac{x - \mu}{\sigma}\right)^2}$",
    ],
)
def test_a_formula_that_follows_from_the_sheet_is_confirmed(verdicts, text):
    assert verdicts(text) == ["exact"]


@pytest.mark.parametrize(
    "text", ["$Var(X) = s^2$", "$f(x) = P(X = x)$", r"$t = (\bar x - \mu)/s$", r"$MSE = SSE/(n - 1)$"]
)
def test_what_is_only_excused_is_not_confirmed(verdicts, text):
    assert "exact" not in verdicts(text)


def test_a_double_sum_is_not_taken_for_one_over_n_rows(verdicts):
    assert "exact" not in verdicts(r"$\bar y = \frac1n \sum_{i=1}^k \sum_{j=1}^n y_{ij}$")


def test_a_confirmation_says_how_it_read_an_ambiguous_symbol(read):
    (placed,) = read("$R^2 = SSR/SST$").steps
    assert "SSR is the regression sum of squares" in placed.step.assumptions
    assert (placed.step.left, placed.step.right) == ("R^2", "SSR/SST")


@pytest.mark.parametrize(
    "text",
    [
        "$R^2 = «¦1 - »RSS/TSS$, where RSS is the residual sum of squares.",
        "Let SSE be the «residual¦explained» sum of squares. Then $R^2 = SSE/SST$.",
        "The **error sum of squares** (SSE) is what is left.\n\n# Fit\n\nThen $R^2 = «¦1 - »SSE/SST$.",
        r"With $\text{SSR}$ the sum of squared residuals, $R^2 = «¦1 - »\frac{SSR}{SST}$.",
        "Take the error sum of squares (SSE), the regression sum of squares (SSR), and $R^2 = «1 - ¦»SSR/SST$.",
        "Here $SST - SSE$ is the regression sum of squares, and $R^2 = 1 «+¦-» SSE/SST$.",
        "<!-- symreg: given SSR = \\sum (y_i - \\hat y_i)^2 -->\n\nSo $R^2 = «¦1 - »SSR/SST$.",
    ],
)
def test_a_sum_of_squares_means_what_the_text_says(findings, verdicts, text):
    assert findings(version(text, is_faulty=True)) == [(RULE, "warning")]
    assert verdicts(version(text, is_faulty=False)) == ["exact"]


def test_the_right_form_does_not_use_the_authors_symbol_in_another_sense(read):
    (placed,) = read("SSR is the residual sum of squares, and $R^2 = SSR/SST$.").entries
    assert "R^2 = SSR/SST" not in placed.step.message


@pytest.mark.parametrize(
    "text",
    [
        "$R^2 = «SSE¦SSR»/SST$",
        r"With $k$ predictors and an intercept, $R^2_{adj} = 1 - (1-R^2)\frac{n-1}{n-k«¦-1»}$.",
        r"The «unbiased¦biased» sample variance is $s^2 = \frac{1}{n}\sum_{i=1}^n (x_i - \bar x)^2$.",
        r"The «unbiased¦maximum-likelihood» estimate is $\hat\sigma^2 = \frac{SSE}{n}$.",
        r"The population variance is $\sigma^2 = \frac{1}{N«-1¦»}\sum (x_i - \mu)^2$.",
        r"So $SE = \frac{s}{\sqrt{n«-1¦»}}$, with $s^2 = \frac{1}{n-1}\sum(x_i-\bar x)^2$.",
    ],
)
def test_a_convention_that_the_text_is_against_confirms_nothing(verdicts, text):
    doubtful, sound = (verdicts(version(text, is_faulty=own)) for own in (True, False))
    assert sound == ["exact", *doubtful]


def test_check_heeds_what_is_given():
    residual = r"SSR = \sum (y_i - \hat y_i)^2"
    assert not check("R^2 = SSR/SST", given=residual)
    assert not check("R^2 = SSR/SST", given="SSR = a + b")
    assert check("R^2 = 1 - SSR/SST", given=residual)


@pytest.mark.parametrize(
    ("text", "module"), [("$w = 2 u + 1$", "symreg.catalogue.entries"), (r"$b_0 = \bar y - b_1 \bar x$", "sympy")]
)
def test_a_file_loads_no_more_than_it_needs(write, text, module):
    code = (
        "import sys, pathlib; from symreg.manuscripts.manuscript import check_file;"
        f"check_file(pathlib.Path({str(write(text))!r})); print({module!r} in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "False\n"


@pytest.mark.parametrize(("formula", "reason"), [("(-1)! = -1", "negative"), (r"\int_{-1}^1 |x| dx = 0", "polynomial")])
def test_an_unchecked_step_gives_the_real_reason(formula, reason):
    assert reason in check(formula).steps[0].message


def test_a_counterexample_chooses_no_more_things_than_there_are():
    point = check(r"\binom{n}{k} = \frac{n!}{k!(n+k)!}").steps[0].counterexample
    assert point["k"] <= point["n"]
