"""Results evaluated for given parameters: computed, optimised, inverted and swept."""
