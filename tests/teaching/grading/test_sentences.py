"""Answers as students type them, model-labelled.

R gives, for lm(y ~ x) on SCORES: 47.4913 + 3.81775 x, SE 0.309235, t 12.3558, p 1.7225e-05, R² 0.962126,
limits 3.06108 to 4.57442, and at x = 7 the fit 74.2155 in 67.0571 to 81.3740.
The other values are worked out beside their models.
"""

from functools import cache

import pytest

from symreg import Model, fit, grade, work_out
from symreg.teaching.grading.keying import key_of

SCORES = {"x": [2, 3, 5, 6, 8, 12, 9, 4], "y": [55, 58, 71, 69, 78, 91, 85, 60]}
LINE = fit("y ~ x", SCORES, units={"y": "points", "x": "hours"})
SLOPE = LINE.coefficient("x")
WAIT = Model("ŷ = 20 + 1.2x + 0.08x²", units={"y": "minutes", "x": "tens of customers"})
CAR = Model("price = 24.5 - 1.85 age", units={"price": "thousands of dollars", "age": "years"})
CROP = Model("y = 40 + 10x - 0.4x^2", units={"y": "bushels", "x": "kilograms"})
PAY = Model("pay = 30 + 2.7 exper - 5.6 female", units={"pay": "thousands of dollars"}, indicators=["female"])
WAGE = Model("log(wage) = 0.9 + 0.083 educ", units={"wage": "dollars", "educ": "years"})
PASS = Model("logit(p) = -4 + 0.75 x", units={"x": "hours"})
FIELD = Model("y = 2.35 + 0.0586x - 0.00021x²", units={"y": "tonnes", "x": "kilograms"})
RENT = Model("rent = 412 + 13.65 size - 27.4 dist", units={"rent": "euros", "size": "m^2", "dist": "km"})
HEAT = Model("T = 90 - 2.35 t", units={"T": "degrees Celsius", "t": "minutes"})

# For each result: answers that are right, that are wrong, and that must go to a teacher. They are parted by ' | '.
CASES = {
    "prediction": (
        lambda: WAIT.predict(x=3),  # 20 + 3.6 + 0.72
        """The predicted wait for 30 customers is 24.32 minutes.
        With 30 customers, we expect a wait of about 24.3 mins
        I got 24.32 min | ŷ(3) = 24.32 min | when x = 3, y = 24.32 minutes | x=3 so y=24.32min | **24.32 minutes**
        At x = 3 the mean wait is 24,32 min | <div><b>24.32</b>&nbsp;minutes<br></div> | 24.3 minutes (3 s.f.)
        Answer: 24.32 minutes! | Customers wait 24.32 minutes on average | 24.32 min (0.405 h) | wait time ≈ 24.3 min
        0.08*9 = 0.72, 20 + 3.6 + 0.72 = 24.32 minutes | E(y) = 24.32 minutes | b) 24.32 minutes | 24.32 MINUTES
        30 customers = 3 tens, so y = 20 + 1.2(3) + 0.08(3²) = 24.32 minutes | wait for 30 customers = 24.32 min
        20 + 1.2·3 + 0.08·9 = 24.32 min | 24.32 minutes waiting time | y-hat = 24.32 min | I think it's 24.3 minutes""",
        """The wait is 25 minutes | residual = 24.32 minutes | SE = 24.32 min | negative 24.32 minutes
        x = 24.32 minutes
        24.32 seconds | less than 24.32 minutes | 24.32 or 23.84 minutes | The intercept is 24.32 minutes
        2432 minutes""",
        """24.32 minutes too long | half of 24.32 minutes | 24.32 minutes for 40 customers | 24 minutes 19 seconds
        The wait increases by 24.32 minutes | 24.32 minutes is wrong | 24.32 ± 3 minutes | up to 24.32 minutes
        24.32 minutes for each customer | 24.32 minutes, doubled | 24.32 minutes or more
        anything other than 24.32 minutes | 0.405 hrz | 24.32 m | 24·32 minutes | 24. 32 minutes | 24:19
        24,320 minutes | between 20 and 24.32 minutes""",
    ),
    "money": (
        lambda: CAR.predict(age=5),  # 24.5 - 9.25
        """$15,250 | $15.25k | 15.25 thousand dollars | 15 250 $ | USD 15250 | 15.25 (thousands of dollars) | $15,300
        A 5-year-old car is predicted to cost $15,250 | 24.5 - 1.85*5 = 15.25, so $15,250 | 15.25k dollars
        24.5 - 9.25 = 15.25 = $15,250 | price = 15.25 in thousands of dollars | $0.01525 million | 15.25 ($1000s)""",
        "$15.25 | £15,250 | $15.25M | -$15,250 | 15.25 | 15.25 years",
        "15.25 thousand | $15,250 off",
    ),
    "falling slope": (
        lambda: CAR.derivative("age"),
        """-1.85 thousand dollars per year | -$1,850/yr | The price drops by $1,850 each year | $1850 less per year
        For every additional year, the price decreases by $1,850. | It loses $1,850 a year | slope = -$1.85k per year
        When age increases by 1 year, price falls by 1.85 thousand dollars | minus 1850 dollars per year
        A one-year increase in age is associated with a $1,850 decrease in price | dprice/dage = -1850 $/year
        Each extra year lowers the predicted price by $1850, holding all else constant
        The car depreciates by $1,850 per year""",
        """$1,850 per year | The price rises by $1,850 each year | -$1,850 | -$1,850 per month
        intercept = -$1,850 per year
        -1.85 years per thousand dollars""",
        """The price moves by $1,850 per year | When age decreases by 1 year, price falls by $1,850
        The price decreases by -$1,850 per year | The price does not fall by $1,850 per year
        It falls to $1,850 per year""",
    ),
    "rising slope": (
        lambda: SLOPE,
        "3.82 points per hour studied | Q1: 3.82 points per hour",
        "3.28 points per hour",
        "the slope worsens by 3.82 points per hour | 3.82 points per hour forfeited | each hour costs 3.82 points",
    ),
    "tonnes": (
        lambda: FIELD.predict(x=120) - FIELD.predict(x=90),  # 6.358 - 5.923
        "0.435 t",
        "0.440 tonnes | 6.36 - 5.92 = 0.540 tonnes",
        "6.36 - 5.92 = 0.440 tonnes | 4.35 quintals",
    ),
    "rent": (
        lambda: RENT.predict(size=62, dist=4.5),  # 412 + 846.3 - 123.3
        "The rent for a 62 m² flat 4.5 km from the centre is 1135 EUR.",
        "The rent for a 62 m² flat 4.5 km from the centre is 1258 EUR.",
        "1.135 kEUR",
    ),
    "residual": (
        lambda: CAR.residual(age=5, price=13),  # 13 - 15.25
        """-$2,250 | $2,250 below the line | The model overpredicts by $2,250 | The prediction is $2,250 too high
        residual = 13 - 15.25 = -2.25 thousand dollars | The actual price is $2,250 lower than predicted
        observed - predicted = 13 - 15.25 = -2.25 thousand dollars | predicted = $15,250, residual = -$2,250""",
        "$2,250 | The model underestimates by $2,250 | The prediction is $2,250 too low | ŷ = -$2,250",
        "-$2,250 (underpredicted) | off by $2,250",
    ),
    "difference": (
        lambda: CROP.difference("x").at(x=5),  # 85.6 - 80
        """+5.6 bushels | 5.6 more bushels | Δy = 5.6 bushels | y(6) - y(5) = 85.6 - 80 = 5.6 bushels | up 5.6 bu
        Going from 5 to 6 kg, the yield goes up by 5.6 bushels | y(5) = 80, y(6) = 85.6, difference = 5.6 bushels
        One more kg adds 5.6 bushels | The change in yield is 5.6 bushels
        Yield rises from 80 to 85.6, a gain of 5.6 bushels""",
        "5.6 fewer bushels | y = 5.6 bushels | a loss of 5.6 bushels | 5.6 kg | 6 bushels",
        "The wastage is 5.6 bushels | 5.6 bushels per kg",
    ),
    "group": (
        lambda: PAY.effect("female"),
        "Women earn $5,600 less than men | Pay is $5,600 lower for females | -5.6 thousand dollars | $5.6k less",
        "Women earn $5,600 more than men | $5,600",
        "Men earn $5,600 less than women | Men earn $5,600 more | Pay is $5,600 lower for men",
    ),
    "turning point": (
        lambda: CROP.turning_point("x"),  # 10/0.8
        """Yield is maximised at 12.5 kg | The maximum is at x = 12.5 kg | x = -10/(2*-0.4) = 12.5 kilograms | 12500 g
        dy/dx = 10 - 0.8x = 0 => x = 12.5 kg | 12.5 kg (a maximum) | It peaks at 12.5 kg, where y = 102.5 bushels
        The maximum yield of 102.5 bushels occurs at 12.5 kg | vertex: 12½ kg | 0.8x = 10 so x = 12.5 kg""",
        "y = 12.5 kg | 12.5 kg (minimum) | 25 kg | (102.5, 12.5)",
        "beyond 12.5 kg",
    ),
    "temperature": (
        lambda: HEAT.predict(t=10),  # 90 - 23.5
        "66.5°C | 66.5 C | 66.5 degrees | 66,5 ° | 66.5 deg C | 151.7 °F | After 10 minutes it is 66.5 degrees Celsius",
        "66.5 °F | 66.5 degrees Fahrenheit",
        "66.5 degrees cooler",
    ),
    "percent": (
        lambda: WAGE.percent_change("educ"),  # e^0.083 = 1.08654
        """8.65% | Wages rise by about 8.65% for each extra year of education | 8.65% per year | 8,65 % higher
        e^0.083 - 1 = 0.0865 = 8.65% | (exp(0.083) - 1) x 100 = 8.65%""",
        "8.3% | 8.65% lower | $8.65 | 108.65%",
        "8.65 percentage points | 0.0865",
    ),
    "odds ratio": (
        lambda: PASS.odds_ratio("x"),  # e^0.75 = 2.11700
        """The odds are multiplied by 2.12 for each extra hour | 2.117 times the odds | odds ratio: 2.12
        exp(0.75) ≈ 2.117
        The odds increase by a factor of 2.12 | The odds of passing go up by 112% | 2.12 times higher odds | or=2.12""",
        "odds = 2.12 | The odds increase by 212% | log odds = 2.12 | 0.75 | 112% lower | probability = 2.12",
        "The odds increase by 2.12 | The odds are 2.12 times lower",
    ),
    "probability": (
        lambda: PASS.original_scale().predict(x=6),  # e^0.5 = 1.64872, and 1.64872/2.64872 = 0.622459
        """.622 | 62.2% | P(pass) = 0.622 | There is a 62.2% chance of passing | p̂ = 0.6225 | 1/(1+e^(-0.5)) = 0.622
        logit = 0.5, odds = 1.65, p = 1.65/2.65 = 0.623 | The predicted probability is 0.622 | P(Y=1|x=6) = 0.622""",
        "0.378 | 0.622% | odds: 0.622 | 0.5 | p > 0.622",
        "1 in 0.622",
    ),
    "line": (
        lambda: LINE,
        """The line is ŷ = 47.49 + 3.818x | predicted score = 47.5 + 3.82(hours) | Y = 3,82X + 47,5 | y=47.5+3.82*x
        The intercept is 47.5 and the slope is 3.82 | $\\hat{y} = 47.5 + 3.82x$ | y^ = 47.5 + 3.82 x
        b1 = 3.82, b0 = 47.5, so y = 47.5 + 3.82x | y = 47.5 + 3.82x, where x is hours | f(x) = 3.818x + 47.49""",
        "y = 3.82 + 47.5x | y = 47.5 - 3.82x | slope = 47.5, intercept = 3.82 | y = 3.82x | log(y) = 47.5 + 3.82x",
        "y = 47.5 + 3.82z | a = 47.5, b = 3.82",
    ),
    "standard error": (
        lambda: SLOPE.standard_error,
        """SE(b1) = 0.309 points per hour | The standard error of the slope is 0.3092 pts/hr | s.e. = .309 points/hour
        sqrt(7.54/78.9) = 0.309 points per hour | s_b1 = 0.309 points/hour""",
        "SE(b0) = 0.309 points per hour | slope = 0.309 points per hour | variance = 0.309 points/hour | 0.309",
        "SE is not 0.309 points per hour | standard eror of the slope is 0.309 points per hour",
    ),
    "t": (
        lambda: SLOPE.t_value,
        """t = 3.82/0.309 = 12.36 | t-stat: 12.35 | The test statistic is 12.3 | t = b1/SE = 3.818/0.3092 = 12.35
        t = 12.35, df = 6 | t(6) = 12.35, p < .001 | t = 12.35 with 6 degrees of freedom | t = 12.35, so we reject H0
        t = 12.35 > 2.447, so reject the null""",
        "F = 12.35 | t = -12.35 | t = 12.9 | p = 12.35 | z = 12.35",
        "t(7) = 12.35 | t = 12.35, p = 0.4 | t = 12.35, not significant",
    ),
    "test": (
        lambda: LINE.test("beta_1 = 0"),
        "F(1, 6) = 152.42, p < 0.001 | F = 152 on 1 and 6 df | F-statistic: 152.4, p-value: 1.72e-05",
        "t = 152.4 | F = 12.3",
        "F(2, 6) = 152.4 | p = 0.0000172",
    ),
    "small p": (
        lambda: SLOPE.p_value,
        """p < 0.001 | <.0001 | p-value = 1.72 × 10⁻⁵ | 0.0000172 | P is less than 0.001 | p &lt; 0.001 | 1.72E-5
        p = 0.0000172 < 0.05, so it is significant | t = 12.35, p = 0.0000172 | 1.72e-05 ***""",
        "p > 0.001 | p < 0.00001 | p = 0.001 | 8.62e-06 | 1.72",
        "p < 0.05 | p = 0.000 | 1.72 x 10-5",
    ),
    "p": (
        lambda: work_out("p_value", t=2.1, df=9),  # R: 2 * pt(-2.1, 9) = 0.06511828
        "0.0651 | p = 6.51% | two-sided p = .0651 | p = 0.0651, so we fail to reject H0",
        "p < 0.05 | p < 0.001 | 0.0326 | alpha = 0.0651",
        "p = 0.065 | p > 0.05 | 0.05 < p < 0.10 | p = 0.0651, so reject H0",
    ),
    "R²": (
        lambda: LINE.r_squared,
        """R² = 96.2% | r^2 = .962 | About 96.2% of the variation in scores is explained by hours | R-sq = 0.9621
        1 - 45.26/1194.9 = 0.962 | r = 0.981, so R² = 0.962 | The model explains 96.2% of the variance""",
        "R = 0.962 | adjusted R² = 0.962 | The correlation is 0.962 | 0.962%",
        """96.2% of the variation is unexplained | 96.2% of the variation is not explained
        96.2% of the points lie on the line""",
    ),
    "limits": (
        lambda: SLOPE.confidence_limits(),
        """(3.06, 4.57) | 3.06 to 4.57 points per hour | between 3.06 and 4.58 | 3.06-4.57 | 3.06 – 4.57 | (3.06,4.57)
        95% CI: [3.061, 4.574] | 3.06 < β1 < 4.57 | lower = 3.06, upper = 4.57 | 3.818 +/- 0.757 | (3,06; 4,57)
        3.82 ± 2.447(0.309) = (3.06, 4.58) | 3.82 ± 2.447 × 0.309 | 95% CI (3.06, 4.57) | upper 4.57, lower 3.06
        We are 95% confident that the true slope is between 3.06 and 4.57 points per hour | b1 ∈ [3.06, 4.57]
        3.82 - 0.757 = 3.063 and 3.82 + 0.757 = 4.577 | t* = 2.447, so the interval is (3.06, 4.57)
        lwr 3.06 upr 4.57 | 3.82 plus or minus 0.757""",
        "(3.21, 4.42) | 3.82 ± 0.309 | 3.06 | (3.06, 4.57) hours | (-4.57, -3.06) | (3.1, 4.6) | PI: (3.06, 4.57)",
        """3.06 or 4.57 | (4.57, 3.06) | 90% CI: (3.06, 4.57) | outside 3.06 to 4.57 | lower = 4.57, upper = 3.06
        CI for the intercept (3.06, 4.57) | prediction interval (3.06, 4.57) | 3.06 / 4.57""",
    ),
    "prediction limits": (
        lambda: LINE.predict(x=7).prediction_limits(),
        """67.1 to 81.4 points | 95% PI = (67.06, 81.37) | 74.2 ± 7.16 points
        The prediction interval at x = 7 is [67.1, 81.4]
        A student who studies 7 hours will score between 67.1 and 81.4 points | (74.24 - 7.16, 74.24 + 7.16)""",
        "(71.7, 76.7) | 74.2 points",
        "67.1 to 81.4 points for 9 hours",
    ),
    "log odds per hour": (
        lambda: PASS.coefficient("x"),
        "0.75 per hour | The log odds rise by 0.75 for each extra study hour | b1 = 0.75/hr",
        "The odds fall by 0.8 per hour",
        "The probability rises by 0.75 per hour | The change in the odds is 0.75 per hour",
    ),
    "unit": (
        lambda: SLOPE.unit,
        """points/hour | The unit is points per hour. | pts per hr | points for each hour
        It is measured in points per hour of study""",
        "points | hours per point | points per minute",
        "not points per hour",
    ),
    "restriction": (
        lambda: Model("y = b0 + b1 x").is_nested_in(Model("y = b0 + b1 x + b2 z + b3 x z")),
        "H₀: β₂ = β₃ = 0 | Set b2 and b3 to zero | b2, b3 = 0 | b2=0; b3=0 | H0: b2 = b3 = 0 vs H1: not both",
        "b2 = 0 or b3 = 0 | b3 = 0 | b2 ≠ 0, b3 ≠ 0",
        "b2 and b3 are not zero",
    ),
}


@cache
def key(question):
    return key_of(CASES[question][0]())


def answers(column):
    lines = ((name, line.strip()) for name, case in CASES.items() for line in case[column].splitlines())
    return [(name, answer) for name, line in lines for answer in line.split(" | ")]


@pytest.mark.parametrize(("question", "answer"), answers(1))
def test_a_right_answer_is_accepted(question, answer):
    found = grade(answer, key(question))
    assert found.correct, found


@pytest.mark.parametrize(("question", "answer"), answers(2))
def test_a_wrong_answer_is_rejected(question, answer):
    found = grade(answer, key(question))
    assert not found.correct and not found.needs_review, found


@pytest.mark.parametrize(("question", "answer"), answers(3))
def test_a_doubtful_answer_goes_to_the_teacher(question, answer):
    found = grade(answer, key(question))
    assert found.needs_review and not found.correct, found


@pytest.mark.parametrize("typed", ["$259.9k", "259.900,00 dollars", "2.6 x 10^5 dollars"])
def test_a_large_number_is_read_in_any_usual_style(typed):
    price = Model("price = 59900 + 2000 size", units={"price": "dollars"}).predict(size=100)
    assert grade(typed, price).correct
