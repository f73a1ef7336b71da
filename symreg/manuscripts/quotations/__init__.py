"""Formulas that a text quotes from the catalogue: finding them, reading their symbols, and comparing the two."""
