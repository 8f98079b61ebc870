"""Frozen terms: from text, to and from SymPy, and their one rigorous evaluator."""
