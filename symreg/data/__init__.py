"""Exact columns from Python values, data frames and files, and arithmetic on them."""
