"""Running averages, MDPs, Q-learning and classifier systems: calculators and reference algorithms."""
