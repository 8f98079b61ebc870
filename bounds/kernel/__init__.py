"""The trusted kernel: the only code that can make a `Theorem`. docs/trust.md says what a theorem means."""
