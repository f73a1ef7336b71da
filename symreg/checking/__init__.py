"""Chains of relations, the context in which they are read, and verdicts on their steps."""
