"""Decide identities. Agreement needs a proof, and disagreement needs a counterexample."""
