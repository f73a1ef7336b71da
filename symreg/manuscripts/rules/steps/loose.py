r"""A result does not follow from the printed numbers, but may from the numbers before they were rounded.

A reader who repeats the calculation gets other digits. Print more digits of the inputs, or fewer of the result. This
is a warning.
"""

FAULTY = (r"So $t = 0.048/0.0031 = 15.372$.",)
SOUND = (r"So $t = 0.048/0.0031 = 15.48$.",)
