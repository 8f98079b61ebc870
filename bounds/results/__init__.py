"""Each lemma and theorem, written once in SymPy: preconditions, formulas, conclusion and citation."""
