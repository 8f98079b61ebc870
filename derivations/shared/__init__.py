"""What the pursuit proofs have in common, proved once."""
