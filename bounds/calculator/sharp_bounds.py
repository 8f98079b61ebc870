"""The sharp bounds: the search proposes a certificate, and rigorous evaluation decides."""

from fractions import Fraction
from typing import TYPE_CHECKING

from bounds.calculator.answers import CONTINUOUS, Algorithm, Entry, Guarantee, Step, Uncovered, certified
from bounds.calculator.problem import Problem
from bounds.results.sharp import sharp_closed_form, sharp_continuous
from bounds.terms.evaluation import Point

if TYPE_CHECKING:
    from bounds.calculator.search import Certificate, Search

_LEAST_STOP_MARGIN = Fraction(1, 10**12)


def sharp_guarantee(problem: Problem, algorithm: Algorithm) -> Guarantee:
    """The least K found over all steps."""
    if guarantee := _checked(problem, algorithm, _search(problem, algorithm).best()):
        return guarantee
    raise ArithmeticError(f"the certificate found for {problem} fails its check")


def sharp_guarantee_at(problem: Problem, algorithm: Algorithm, step: Step | None) -> Guarantee | None:
    """At the best step, or at the one given if that is covered."""
    if step is None:
        return sharp_guarantee(problem, algorithm)
    return _checked(problem, algorithm, _search(problem, algorithm).for_step(step))


def sharp_for(problem: Problem, algorithm: Algorithm, step: Step | None = None) -> Entry:
    if step is None:
        return sharp_guarantee(problem, algorithm)
    if guarantee := sharp_guarantee_at(problem, algorithm, step):
        return guarantee
    limit = next(near for near in _search(problem, algorithm).limits() if sharp_guarantee_at(problem, algorithm, near))
    return Uncovered(algorithm=algorithm, step=step, limit=limit)


def closed_form(problem: Problem) -> Guarantee:
    """CPursuit's guarantee from `sharp-closed-form`, at its largest step of four digits."""
    mu = Point(problem.values).rounded(sharp_closed_form.terms["mu_max"], 4)
    K = Point({**problem.values, "mu": mu}).integer(sharp_closed_form.terms["K"])
    return Guarantee(algorithm=CONTINUOUS, K=K, step=mu)


def stop_threshold(problem: Problem, guarantee: Guarantee) -> Fraction | None:
    """With probability above 1 − δ no wrong action's p_i ever exceeds this. None if it is within 1e-12 of 1."""
    point, margin = Point(guarantee.values(problem)), 1 - sharp_continuous.terms["p_stop"]
    return 1 - point.rounded(margin, 3) if point.holds(margin >= _LEAST_STOP_MARGIN) else None


def _search(problem: Problem, algorithm: Algorithm) -> "Search":
    from bounds.calculator.search import Search  # The paper's bounds do without NumPy.

    return Search(problem, algorithm)


def _checked(problem: Problem, algorithm: Algorithm, found: "Certificate | None") -> Guarantee | None:
    return None if found is None else certified(problem, algorithm, found.step, found.T, found.splits)
