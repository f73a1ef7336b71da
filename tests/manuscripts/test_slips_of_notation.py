"""A formula as it should be is not reported, and is once a slip has been made in it."""

import re

import pytest

# «right»«mistyped»
SLIPS = {
    "broken-run": r"""
        Y_i = \beta_0 + \beta_1 X_{1i} + \beta_«2»«1» X_{2i} + \beta_3 X_{3i} + u_i
        Y_i = \beta_0 + \beta_1 X_{1,i} + \beta_2 X_{«2»«1»,i} + \dots + \beta_k X_{k,i} + u_i
        Y_i = \beta_0 + \beta_1 X_{1i} + \beta_2 X_{2«i»«»} + \dots + \beta_k X_{ki} + u_i
        Y_i = \beta_0 + \beta_1 X_{1i} + \dots + \beta_k X_{k«i»«»} + u_i
        Y_i = \beta_0 + \beta_1 X_{1i} + \beta_2 X_{2i} + \dots + \beta_k X_{«ki»«ik»} + u_i
        y = \beta_0 + \beta_1 x_1 + \cdots + \beta_«p»«k» x_p
        y = \beta_0 + \beta_1 x_1 + \cdots + \beta_p x_«p»«1»
        y = \beta_1 + \beta_2 x_2 + \cdots + \beta_«k»«j» x_k
        y = \beta_0 + \beta_1 x_1 + \cdots + \beta_«p»«1» x_p
        y = \beta_0 + \beta_1 x_1 + \beta_2 x_2 + \cdots + «\beta_p»«» x_p
        y = \beta_0 + \beta_1 x_1 + \beta_2 x_2 + \cdots + \beta_p «x_p»«x»
        y = \beta_0 + \beta_1 x_1 + \beta_2 «x»«X»_2 + \cdots + \beta_p x_p
        y = \beta_0 + \beta_1 x_{«i1»«1»} + \beta_2 x_{i2} + \dots + \beta_k x_{ik}
        y = b0 + b1 x1 + b2 x«2»«1» + b3 x3
        y = β₀ + β₁x₁ + β₂x«₂»«₁» + β₃x₃
        f = b_0 + b_1 x_{01} + b_2 x_{02} + \cdots + b_{p-1} «x_{0(p-1)}»«»
        Y = \beta_1 x_{i1} + \beta_2 x_{i2} + \cdots + \beta_«{(p-1)}»«p» x_{i(p-1)}
        y = \beta_0 + \beta_1 x + \beta_2 x^2 + \dots + \beta_d x^«d»«2»
        y = \beta_0 + \beta_1 x + \beta_2 x^2 + \dots + \beta_d x^«d»«p»
        y = \beta_0 + \beta_1 x + \beta_2 x^2 + \beta_3 x^«3»«4» + \beta_4 x^4
        y_i = \beta_0 + \beta_1 x_i + \beta_2 x_i^2 + \dots + \beta_d x«_i»«»^d
        y_i = \beta_0 + \beta_1 x_i + \beta_2 x_i^2 + \dots + \beta_d x_i«^d»«»
        Y_t = \delta_1 X_{t-1} + \delta_2 X_{t-2} + \dots + \delta_q X_{t-q} «»«X_{t-q}» + u_t
        y_t = \phi_1 y_{t-1} + \phi_2 y_{t«-»«+»2} + \dots + \phi_p y_{t-p}
        y_t = \phi_1 y_{t-1} + \phi_2 «y»«x»_{t-2} + \dots + \phi_p y_{t-p}
        \begin{aligned} y &= b_1 x_1 + b_2 x_2 \\ &\quad + b_3 x_«3»«2» + b_4 x_4 \end{aligned}
        e = y - b_1 x_1 - b_2 x_2 - \dots «-»«+» b_k x_k
        f = \hat\beta_1 x_1 + \hat\beta_2 x_2 + \dots + «\hat»«»\beta_k x_k
        X_1, X_2, \ldots, «X»«Y»_n
        x_1, \ldots, «x»«X»_n
        x_1, x_«2»«1», \hdots, x_n
        (x_{11}, x_{12}, \ldots, x_{«1»«2»n})
        (x_1, y_1), \dots, (x_n, y_«n»«m»)
        \beta_0, \beta_1, \beta_«2»«1»
        H_0: \mu_1 = \mu_2 = \mu_«3»«2»
        H_0: \beta_1 = \beta_«2»«1» = \dots = \beta_k = 0
        P(X_1 = x_1, X_2 = x_«2»«1», \dots, X_n = x_n)
        L = f(x_1) f(x_«2»«1») \cdots f(x_n)
        S = (x_1 - m)^2 + (x_2 - m)«^2»«» + \dots + (x_n - m)^2
        T = n_1 \bar x_1 + n_2 \bar x_2 + n_3 \bar x_«3»«2»
        \begin{pmatrix} 1 & x_{11} & x_{12} \\ 1 & x_{21} & x_{«2»«1»2} \\ 1 & x_{31} & x_{32} \end{pmatrix}
        \begin{bmatrix} y_1 \\ y_«2»«1» \\ \vdots \\ y_n \end{bmatrix}
        \begin{aligned} y_1 &= a x_1 + e_1 \\ y_2 &= a x_2 + e_«2»«1» \\ &\vdots \\ y_n &= a x_n + e_n \end{aligned}
    """,
    "repeated-term": r"""
        y = \beta_0 + \beta_1 x_1 + \beta_«2»«1» x_2 + \epsilon
        y = \beta_0 + \beta_1 x_1 + \beta_2 x_«2»«1» + \epsilon
        y = \beta_0 + \beta_1 x_«1»«2» + \beta_2 x_2 + \dots + \beta_k x_k
        y = \beta_0 + \beta_«1»«0» x + \epsilon
        y = b_0 + b_1 \text{age} + b_«2»«3» \text{sex} + b_3 \text{dose}
        y = b_0 + b_1 \cdot age + b_2 \cdot age«^2»«»
        \log(Q_{1995}) - \log(Q_{19«8»«9»5}) = \beta_0 + \beta_1 d
        t = \frac{\bar x_1 - \bar x_«2»«1»}{s}
        H_0: p_1 - p_«2»«1» = 0
        d = n_1 + n_«2»«1» - 2
        V = Var(X) + Var(«Y»«X») + 2 Cov(X, Y)
        p(x \mid y; \theta_0, \theta_«1»«0»)
    """,
    "stray-operator": r"""
        V = 1 + s «»«+» \pm 2 r
        y = a + b x «»«+» = c
        y = (a + b «»«+») x
        \begin{eqnarray} y &=& «»«=» a + b \end{eqnarray}
        V «»«=» \sim N(0, 1)
        \bar x «=»«» 3.2
        P(X = 1) «=»«» p
        y = a \times «»«\times» b
        y = \beta_0 + \beta_1 «»«+» x + \epsilon
        y = \beta_0 «+»«» \beta_1 x + \epsilon
        y = \beta_0 + \beta_1 x «+»«» \epsilon
        y = \beta_0 + \beta_1 x_1 + \beta_2 x_2 «+»«» u
        \begin{aligned} y &= \beta_0 + \beta_1 age + \beta_2 sex \\ & «+»«» \beta_3 dose + \beta_4 site \end{aligned}
    """,
    "sum-index": r"""
        T = \sum_{i«=»«-»1}^n x_i
        T = \sum_{i «=»«\in» 1}^n x_i
        T = \sum_{«k»«i»=0}^2 \frac{3^k}{k!}
        T = \sum_{«n»«k»=1}^\infty x^n / n
        T = \sum_{i=1}^n x_«i»«1»
        w_m = \frac{p(M_m)}{\sum_{j=1}^J p(M_«j»«m»)}
        T = \sum_{i=1}^«n»«i» x_i
        T = \sum_{i=1}^a \sum_{«j»«i»=1}^b y_{ij}
        T = \prod_{«t»«i»=1}^T f(y_t)
        T = \sum_{«i»«j»=1}^n a_{ii}
        T = \sum_{i=1}^n x_i y_«i»«j»
    """,
    "observation-index": r"""
        y_i = \beta_0 + \beta_1 x_i + \epsilon«_i»«»
        y«_i»«» = \beta_0 + \beta_1 x_i + \epsilon_i
        y_t = \alpha + \beta_1 x_t + u_«t»«i»
        y_i = \alpha + \beta x«_i»«» + u_i
        \widehat{\text{Test Score}«_i»«»} = b_0 + b_1 x_i + b_2 z_i
    """,
    "error-term": r"""
        \widehat{price} = 12 + 3 \times area «»«+ e»
        \text{logit}(\pi) = \alpha + \beta x «»«+ \epsilon»
        E[y] = X\beta «»«+ \varepsilon»
    """,
    "defined-twice": r"""
        \begin{split} B^{(1)} &= I - D \\ B^{(2)} &= D - J \\ B^{(«3»«2»)} &= J \end{split}
        \bar x_1 = 3.2, \quad \bar x_«2»«1» = 4.1
    """,
    "hypotheses": r"""
        H0: \mu_1 \ge \mu_2 \quad H«A»«0»: \mu_1 < \mu_2
        H_0: p = 0.5 \quad \text{vs.} \quad H_a: p > 0.«»«0»5
        \begin{aligned} H_0 &: \mu_1 = \mu_2 \\ H_«1»«0» &: \mu_1 \ne \mu_2 \end{aligned}
    """,
    "interval-ends": r"""
        [\bar x - \sigma, \bar x «+»«-» \sigma]
        \left( b - t^* s, b «+»«-» t^* s \right)
        \bar x - 1.96 s \le \mu \le \bar x «+»«-» 1.96 s
    """,
    "unbalanced-bracket": r"""
        Y \sim N(0, 1«)»«»
        E\left( E(Y \mid X«)»«» \right)
        V = E[(X - \mu)^2«»«)»]
        F = \frac{a / (m - 1«)»«»}{b}
    """,
}
CASES = [(rule, line.strip()) for rule, lines in SLIPS.items() for line in lines.strip().splitlines()]


def typed(case, choice):
    return "$$" + re.sub("«(.*?)»«(.*?)»", lambda slip: slip[choice], case) + "$$"


@pytest.mark.parametrize(("rule", "case"), CASES)
def test_a_slip_is_one_warning_and_its_mending_is_none(findings, rule, case):
    assert findings(typed(case, 2)) == [(rule, "warning")]
    assert findings(typed(case, 1)) == []


@pytest.mark.parametrize(
    "formula",
    [
        r"y = \beta_0 + \beta_1 x_1 + \beta_2 x_2 + \beta_4 x_4",
        r"y = \beta_1 x_1 + \beta_2 x_2 + \gamma_1 z_1 + \gamma_2 z_2",
        r"X_1, \dots, X_{i-1}, X_{i+1}, \dots, X_n",
        r"(x_{11}, x_{12}, \dots, x_{np})",
        r"\lambda^p - \phi_1 \lambda^{p-1} - \dots - \phi_{p-1} \lambda - \phi_p",
        r"y_t = \beta_1 y_{t-1} + \beta_2 y_{t-2} + \dots + \beta_{p-1} y_{t-p+1}",
        r"\begin{pmatrix} r_0 & r_1 & r_2 \\ r_1 & r_0 & r_1 \\ r_2 & r_1 & r_0 \end{pmatrix}",
        r"\begin{matrix} s_{11} & s_{12} & s_{13} \\ s_{12} & s_{22} & s_{23} \\ s_{13} & s_{23} & s_{33}\end{matrix}",
        r"\{x_1, x_1, x_3\}",
        r"m = 0.3 x_1 + 0.5 x_2 + 0.3 x_3",
        r"E(S - 15)_+ = m",
        r"T = \sum_{j=1}^{n_i} (\bar y_i - \bar y)^2 + \sum_{i=1}^n \sigma^2",
        r"m_k = \sum_{i=1}^n \mu^k",
        r"S = D_1 + D_1",
        r"V = E(Y_1^2) - E(Y_1)^2",
        r"\begin{aligned} y &= a + b = \\ &= c \end{aligned}",
        r"(a_1, b_1), (a_1, b_2), \dots, (a_2, b_1), \dots, (a_g, b_h)",
        r"C_t = \beta_1 + \beta_2 K_t + \beta_3 W_t + \text{error term}",
        r"Y_i = \beta_0 + \beta_1 X_i + \text{noise}",
        r"Y_t = \beta_0 + \beta_1 \text{Year} + e_t",
        r"y = \beta_0 + \beta_1 \log(x) + \beta_1 \log(2)",
        r"y = \beta_0 + \beta_1 (x + c) = \beta_0 + \beta_1 x + \beta_1 c",
        r"q = P(D \text{ and } +) / P(+)",
        r"X = \left( \frac{1}{2} + y \right.",
        r"X = \left. \frac{1}{2} + y \right]",
        r"Cov(\beta_1, \beta_1)",
        r"x \in [0, 1)",
        r"h_j = \sum_{i=1}^n x_i w_j",
        r"H_0: \beta_3 = 0 \quad H_0: \beta_4 = 0 \\ H_A: \beta_3 \ne 0 \quad H_A: \beta_4 \ne 0",
    ],
)
def test_a_pattern_that_is_broken_on_purpose_is_not_reported(findings, formula):
    assert findings(f"$${formula}$$") == []


def test_a_finding_says_what_the_run_calls_for(read):
    (entry,) = read(r"$$a_1 x_1 + a_2 x_2 + \dots + a_k x_1$$").entries
    assert entry.step.message.endswith("it has x_1 where the run calls for x_k")
    assert entry.step.span.text == "a_k x_1"


def test_hypotheses_are_compared_across_the_words_that_state_them(findings):
    text = r"$H_0$: The slope is zero ($\beta_1 = 0$). $H_0$: The slope is positive ($\beta_1 > 0$)."
    assert findings(text) == [("hypotheses", "warning")]


def test_the_words_between_two_hypotheses_say_which_is_the_alternative(findings):
    assert findings(r"$$H_0: \text{small model}$$ vs. $$H_0: \text{full model}$$") == [("hypotheses", "warning")]
    assert findings(r"$$H_0: \text{small model}$$ or $$H_0: \text{full model}$$") == []


@pytest.mark.parametrize("text", [r"No slope (i.e. $\beta_1 = 0)$ is seen.", r"[It rose $(2 \times 3 = 6$ years) ]"])
def test_a_bracket_may_have_its_partner_in_the_words(findings, text):
    assert findings(text) == []


def test_a_predictor_may_be_repeated_to_show_collinearity(findings):
    model = r"$Y_i = \beta_0 + \beta_1 X_i + \beta_2 X_i + e_i$"
    assert findings(f"The model {model} has one predictor twice.") == []
    assert findings(f"The model {model} is curved.") == [("repeated-term", "warning")]


def test_a_typo_is_reported_in_a_question(findings):
    assert findings(r"What is $P(X > E(X)$?") == [("unbalanced-bracket", "warning")]


@pytest.mark.parametrize(
    "piece", ["(", "x_1 + ", r"\sum_{i=1}^n ", r"\beta_1 x_1, \dots, ", "H_0: ", "^{1", "- 2 s, ", r"\int "]
)
def test_a_long_formula_gives_no_fault_of_its_own_making(findings, piece):
    assert set(findings(f"$$y = {piece * 400} z$$")) <= {("unbalanced-bracket", "warning")}


@pytest.mark.parametrize(
    "text",
    [
        r"$LR+ = \frac{P(Test+|Disease+)}{P(Test + | Disease -)}$",
        r"$odds = LR\text{-} \times prior$",
        r"$Se = P(Test + | Disease +)$",
        r"$m = \left[ \frac{x^2}{2} \right|_a^b$",
        r"$W_i = \beta_0 + \beta_1 (\operatorname{Runs})_i + \varepsilon_i$",
        r"$H_0: \mu = 0 \quad (\text{no change})$ and $H_1: \mu > 0 \quad (\text{a rise})$",
        r"$H_0: \mu = 0 (\text{no change})$ and $H_1: \mu > 0 (\text{a rise})$",
    ],
)
def test_a_signed_name_a_sized_bar_an_outer_index_or_a_remark_is_no_slip(findings, text):
    assert findings(text) == []
