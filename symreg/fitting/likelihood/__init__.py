"""Generalised linear models. statsmodels does the iteration."""
