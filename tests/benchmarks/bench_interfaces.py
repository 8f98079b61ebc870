"""Each feature through the library, the REPL and the command line, at a usual size and at ten times that."""

import subprocess

import bounds
from tests.benchmarks.timing import BOUNDS, best_time, command_time

PROBLEM = {"epsilon": "0.03", "delta": "0.02", "theta": "0.35"}
JOBS = [
    ("compute", PROBLEM, "actions", 7, 70),
    ("sweep", PROBLEM, "delta", "0.3..1e-9:20", "0.3..1e-9:200"),
    ("simulate", {"means": "0.7,0.45,0.3", "mu": "0.004", "epsilon": "0.03", "steps": 3000}, "runs", 10**4, 10**5),
    ("calibrate", PROBLEM, "delta", "0.1", "0.01"),
    ("average", {"delta": "0.02"}, "epsilon", "0.03", "0.003"),
    ("q-learning", {"epsilon": "0.3", "delta": "0.02", "gamma": "0.85"}, "pairs", 70, 700),
    ("population", {"specificity": "0.4", "delta": "0.02"}, "bits", 20, 200),
]


def in_the_repl(call):
    """Start-up, the first call and its display."""
    return best_time(
        lambda: subprocess.run([BOUNDS, "repl"], input=call, text=True, capture_output=True, check=True), 2
    )


def timings(command, parameters):
    name = command.replace("-", "_")
    options = [word for key, value in parameters.items() for word in (f"--{key}", str(value))]
    return (
        best_time(lambda: getattr(bounds, name)(**parameters), 3),
        in_the_repl(f"{name}(**{parameters!r})\n"),
        command_time(BOUNDS, command, *options, repeats=2),
    )


if __name__ == "__main__":
    print(f"{'seconds':<40}{'library':>10}{'REPL':>10}{'command':>10}")
    print(f"{'start-up alone':<50}{in_the_repl(''):>10.3f}{command_time(BOUNDS, '--help'):>10.3f}")
    for command, fixed, varied, *sizes in JOBS:
        for size in sizes:
            figures = "".join(f"{seconds:>10.3f}" for seconds in timings(command, {**fixed, varied: size}))
            print(f"{f'{command}, {varied} = {size}':<40}{figures}", flush=True)
