r"""A comment marks a step as a deliberate error, but the step is right."""

FAULTY = (r"<!-- symreg: wrong --> Some write $(x + 3)^2 = x^2 + 6x + 9$.",)
SOUND = (r"<!-- symreg: wrong --> Some write $(x + 3)^2 = x^2 + 9$.",)
