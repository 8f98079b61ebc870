"""Finite-time bounds for learning automata and reinforcement learning: computed, proved and simulated."""

import lazy_loader

# The names are listed in __init__.pyi and load on first use: SymPy, Z3 and numba are slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
