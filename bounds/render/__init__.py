"""Frozen values as terminal output, LaTeX, CSV, JSON and plots."""
