"""Tactics. Each takes a goal and offers moves, the most promising first."""
