"""Exercises, their worksheets and keys, and the grading of answers."""

from symreg.teaching.exercises import Exercise
from symreg.teaching.grading import grade
from symreg.teaching.marking import Grade
from symreg.teaching.questions import Question
from symreg.teaching.ranges import OneOf, Range

__all__ = ["Exercise", "Grade", "OneOf", "Question", "Range", "grade"]
