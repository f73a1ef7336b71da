"""Tests of several coefficients at once."""
