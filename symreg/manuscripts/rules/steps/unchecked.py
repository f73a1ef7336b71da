r"""symreg could not decide a step. This is a finding only under --strict.

The message gives the reason. A given comment can supply a definition or an assumption that the step needs.
"""

FAULTY = (r"So $y = a + b = c + d$.",)
SOUND = (r"So $y = a + b = b + a$.",)
