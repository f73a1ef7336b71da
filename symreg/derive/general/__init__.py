"""Derivations from a model whose number of terms is a symbol."""
