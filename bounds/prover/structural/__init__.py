"""Tactics for quantifiers, sums and processes. They reduce a goal to arithmetic."""
