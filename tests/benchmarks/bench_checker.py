"""The proof checker, from cold: each command is a new process, and no verdict is stored."""

from pathlib import Path

from tests.benchmarks.timing import BOUNDS, command_time, report

if __name__ == "__main__":
    tutorial = str(Path(__file__).parents[2] / "docs" / "best_arm.py")
    report("check: all 16 results", command_time(BOUNDS, "check", repeats=1), "s", at_most=30)
    report("check: theorem-3.1-repaired", command_time(BOUNDS, "check", "theorem-3.1-repaired", repeats=1), "s")
    report("check: the tutorial", command_time(BOUNDS, "check", tutorial, repeats=2), "s")
