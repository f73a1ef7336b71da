"""Each rule of doubt finds its word in the example that its docstring opens with."""

import re

import pytest

from symreg import Model, fit
from symreg.teaching.grading.keying import key_of
from symreg.teaching.grading.question import Question
from symreg.teaching.grading.reading.statements import parsed
from symreg.teaching.grading.sentences import doubtful_words
from symreg.teaching.grading.sentences.meaning import Meaning

SCORES = {"hours": [2, 3, 5, 6, 8, 9], "y": [55, 58, 71, 69, 78, 85]}
PAY = Model("pay = 30 + 3.8 hours + 2 age + 3 female", units={"pay": "points"}, indicators=["female"])
WAIT = Model("y = 20 + 1.2x + 0.08x^2")
TARGETS = {
    "_wrong_conclusion": lambda: fit("y ~ hours", SCORES).coefficient("hours").test(against=3.5).p_value,
    "_other_scale": lambda: Model("logit(p) = -4 + 0.4 x").derivative("x"),
    "_share_of_something": lambda: fit("y ~ hours", SCORES).r_squared,
    "_reversed_groups": lambda: PAY.difference("female"),
    "_other_df": lambda: fit("y ~ hours", SCORES).coefficient("hours").test().statistic,
    **dict.fromkeys(("_label_in_remark", "_other_argument"), lambda: WAIT.predict(x=3)),
}


@pytest.mark.parametrize("rule", doubtful_words._RULES, ids=lambda rule: rule.__name__)
def test_a_rule_doubts_its_own_example(rule):
    question = Question(key_of(TARGETS.get(rule.__name__, lambda: PAY.derivative("hours"))()))
    answer = parsed(question.scanner.items(re.match("'(.+?)'", rule.__doc__)[1]))
    assert list(rule(Meaning(question, answer, answer.statements[-1]), question))
