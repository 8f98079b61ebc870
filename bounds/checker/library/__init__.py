"""Textbook lemmas about sums and probability, proved from the axioms, for any derivation to `use`."""
