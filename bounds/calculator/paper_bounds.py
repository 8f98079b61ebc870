"""The paper's bounds, with K for the very step that is reported."""

from dataclasses import dataclass
from fractions import Fraction

from bounds.calculator.answers import (
    CONTINUOUS,
    DISCRETE,
    Algorithm,
    Both,
    Entry,
    Guarantee,
    Step,
    Uncovered,
    certified,
    parameter_values,
)
from bounds.calculator.problem import Problem
from bounds.results.paper import theorem_3_1, theorem_4_1
from bounds.terms.evaluation import Point

_STEP_DIGITS = 6


@dataclass(frozen=True, kw_only=True)
class PaperBounds(Both[Entry]):
    N: int
    K_prime: int


def paper_for(problem: Problem, mu: Fraction | None = None, resolution: int | None = None) -> PaperBounds:
    """At μ* and N_L*, or at the steps given."""
    point = Point(problem.values)
    return PaperBounds(
        N=point.integer(theorem_3_1.terms["N"]),
        K_prime=point.integer(theorem_3_1.terms["K_prime"]),
        continuous=_at_largest_step(problem, point) if mu is None else _at(problem, point, CONTINUOUS, mu),
        discrete=_at_least_resolution(point) if resolution is None else _at(problem, point, DISCRETE, resolution),
    )


def paper_guarantee(problem: Problem, algorithm: Algorithm) -> Guarantee:
    point = Point(problem.values)
    return _at_largest_step(problem, point) if algorithm is CONTINUOUS else _at_least_resolution(point)


def paper_guarantee_at(problem: Problem, algorithm: Algorithm, step: Step | None) -> Guarantee | None:
    """At the paper's own step, or at the one given if that is covered."""
    entry = (
        paper_guarantee(problem, algorithm) if step is None else _at(problem, Point(problem.values), algorithm, step)
    )
    return entry if isinstance(entry, Guarantee) else None


def _at(problem: Problem, point: Point, algorithm: Algorithm, step: Step) -> Entry:
    values = parameter_values(problem, algorithm, step)
    at_step = Point(values)
    if algorithm.repaired.unmet(values, at_step) is None:
        return Guarantee(algorithm=algorithm, K=at_step.integer(algorithm.repaired.terms["K"]), step=step)
    if algorithm is DISCRETE:
        return Uncovered(algorithm=algorithm, step=step, limit=_at_least_resolution(point).step)
    return Uncovered(algorithm=algorithm, step=step, limit=point.rounded(theorem_3_1.terms["mu_star"], _STEP_DIGITS))


def _at_least_resolution(point: Point) -> Guarantee:
    # K_d* is the repaired theorem's K at n_L = N_L*, which that theorem covers.
    K, resolution = (point.integer(theorem_4_1.terms[name]) for name in ("K_d_star", "N_L_star"))
    return Guarantee(algorithm=DISCRETE, K=K, step=resolution)


def _at_largest_step(problem: Problem, point: Point) -> Guarantee:
    """K_c*, with μ* rounded down to so many digits that the repaired theorem gives that same K."""
    K = point.integer(theorem_3_1.terms["K_c_star"])
    lengths = (max(_STEP_DIGITS, len(str(K)) + 1), len(str(K)) + _STEP_DIGITS)
    # If ε is a power of 1/2 the ceiling has no slack, and any decimal below μ* raises the repaired K by one.
    if problem.epsilon.numerator != 1 or problem.epsilon.denominator.bit_count() != 1:
        for mu in (point.rounded(theorem_3_1.terms["mu_star"], digits) for digits in lengths):
            if _repaired_horizon(problem, mu) == K:
                return Guarantee(algorithm=CONTINUOUS, K=K, step=mu)
    # The sharp theorem then shows that K_c* holds at the printed step all the same.
    mu = point.rounded(theorem_3_1.terms["mu_star"], lengths[0])
    proof = certified(problem, CONTINUOUS, mu, point.integer(theorem_3_1.terms["K_prime"]), [problem.theta / 2])
    return Guarantee(algorithm=CONTINUOUS, K=K if proof and proof.K <= K else _repaired_horizon(problem, mu), step=mu)


def _repaired_horizon(problem: Problem, mu: Fraction) -> int:
    return Point(parameter_values(problem, CONTINUOUS, mu)).integer(CONTINUOUS.repaired.terms["K"])
