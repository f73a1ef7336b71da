"""Any text at all gives a result that prints, or one of our errors."""

import pickle
import random

import pytest

from symreg import (
    DataError,
    LimitError,
    Model,
    ModelError,
    NotationError,
    SymregError,
    Unit,
    UnitError,
    check,
)

MATHS = r"""
    x y z h e i b0 b_1 β₂ \beta_1 BMI ŷ ε x_i x_{t-1} 0 1 2 0.5 1e3 1,000 50% π ∞ m(x) E(y|x) \bar{x} minutes °C
    + - − * / ^ ² ⁻¹ _ ! ' = ≈ < ≥ ≠ , ; : | ( ) [ ] { } . ... & \\ $ ` √ ± Δ d/dx
    log exp sin max( sqrt( I( \frac \sqrt \sum \sum_{i=1}^n \int \hat \text{ \left( \right) \cdot \mid \partial
    \overset{b_1=0}{=} \begin{aligned} \end{aligned} \begin{cases} \end{cases} \begin{pmatrix} \end{pmatrix}
"""
FORMULA = 'x z w y 0 1 2 . + - * : / ^ ** %in% | ( ) , = ~ ` " I( log( poly( raw=TRUE C( factor( offset( x^2 >'
UNITS = """
    hours minute kg m s points percent percentage proportion degrees Celsius °F K tens thousands of per squared square
    cubic root log $ $1000s € 0 1 100 0.5 1e3 -1 / * × ^ ² ⁻¹ ( ) - % , .
"""
OPERANDS = r"x z b_1 0 1 2 0.5 -1 e π x_i \bar{x} 50% m(x) ŷ"
SHAPES = r"""
    (@+@) (@-@) (@)(@) (@)/(@) \frac{@}{@} (@)^{@} log(@) exp(@) \sqrt{@} max(@,@) |@| sin(@) I(@>@) (@)_+ (@)!
    \sum_{i=1}^{3}(@) \frac{d}{dx}(@)
"""


def soup(tokens):
    """Tokens in any order, which mostly exercises the reader."""
    tokens = tokens.split()
    return lambda draw: "".join(draw.choice(tokens) + draw.choice(("", " ")) for _ in range(draw.randint(1, 7)))


def well_formed(draw, depth=2):
    """Sound notation that may have no value, which exercises what lies behind the reader."""
    if not depth or draw.random() < 0.25:
        return draw.choice(OPERANDS.split())
    first, *rest = draw.choice(SHAPES.split()).split("@")
    return first + "".join(well_formed(draw, depth - 1) + piece for piece in rest)


def use_model(text):
    model = Model(text)
    repr(model), model.latex(), model.mean, model.terms, hash(model)
    for predictor in model.predictors[:1]:
        repr(model.derivative(predictor)), model.difference(predictor).latex()
    repr(model.predict(dict.fromkeys(model.predictors, 2)))


def use_unit(text):
    unit = Unit(text)
    repr(unit), hash(unit), str(unit**2 / Unit("hours")), unit.converts_to(Unit("minutes"))


@pytest.mark.parametrize(
    ("use", "template", "write", "count"),
    [
        pytest.param(use_model, "@", soup(MATHS), 300, id="model"),
        pytest.param(use_model, "y = @", soup(MATHS), 600, id="mean"),
        pytest.param(use_model, "y = @", well_formed, 120, id="well-formed mean"),
        pytest.param(use_model, "y ~ @", soup(FORMULA), 600, id="formula"),
        pytest.param(use_unit, "@", soup(UNITS), 600, id="unit"),
        pytest.param(lambda text: repr(check(text)), "@", soup(MATHS), 600, id="check"),
        pytest.param(lambda text: repr(check(text)), "@ = @", well_formed, 200, id="well-formed check"),
        pytest.param(lambda text: repr(check("x + 1 = 3", given=text)), "x = @", soup(MATHS), 300, id="given"),
        pytest.param(lambda text: repr(Model("y = 2x").predict(x=text)), "@", soup(MATHS), 300, id="value"),
    ],
)
def test_any_text_gives_a_result_or_one_of_our_errors(use, template, write, count):
    draw, crashes = random.Random(1), {}
    for _ in range(count):
        first, *rest = template.split("@")
        text = first + "".join(write(draw) + piece for piece in rest)
        try:
            use(text)
        except SymregError as error:
            assert str(error), text
            assert not error.span or 0 <= error.span.start <= error.span.end <= len(error.span.source), text
        except Exception as error:
            crashes[text] = repr(error)
    assert crashes == {}


@pytest.mark.parametrize("kind", [NotationError, UnitError, ModelError, DataError, LimitError])
def test_one_clause_catches_every_error(kind):
    assert issubclass(kind, SymregError)


def test_an_error_keeps_its_place_when_pickled():
    with pytest.raises(NotationError) as caught:
        Model("y = b0 + * x")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.span.start, str(copy)) == (NotationError, 9, str(caught.value))


@pytest.mark.parametrize(
    ("read", "template"), [(Model, "y = {}"), (Model, "y ~ I({})"), (check, "1 = {}"), (Unit, "{}")]
)
def test_python_in_the_text_is_not_run(read, template, tmp_path):
    marker = tmp_path / "marker"
    try:
        read(template.format(f"open({str(marker)!r}, 'w')"))
    except SymregError as error:
        assert error.problem
    assert not marker.exists()
