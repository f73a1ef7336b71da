"""Text to a tree that keeps spans and printed digits, to SymPy, and back.

Only ``to_sympy`` and ``from_sympy`` import SymPy, so that checking a manuscript need not load it.
"""
