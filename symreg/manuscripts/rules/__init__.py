"""The named rules. A module's docstring is its entry in the manual, and its FAULTY and SOUND examples are its tests.

``judging.py`` calls those in ``steps/`` as the file is read. Any other has ``in_formula(formula)`` or
``in_document(document)``, which ``survey.py`` calls afterwards, and which yields ``observations``. A rule that sets
``FINDS_TYPOS`` is heard even where a formula is denied or posed, since nobody poses a lost bracket.
"""
