"""The numeric check: each line about numbers, evaluated at the paper's parameters and at random legal ones."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache
from random import Random

from bounds.calculator.answers import ALGORITHMS
from bounds.calculator.paper_tables import tables
from bounds.calculator.problem import Problem, read_problem
from bounds.calculator.sharp_bounds import sharp_guarantee
from bounds.checker.derivation import Derivation
from bounds.checker.points import PRECISION, Values, completed, is_evaluable
from bounds.checker.reports import NumericCheck, Report, Step, Verdict
from bounds.results import paper
from bounds.results.pursuit_model import ESTIMATOR
from bounds.results.result import Result
from bounds.terms.binding import Lambda, substitute
from bounds.terms.evaluation import Point, UndecidedError, UndefinedError
from bounds.terms.term import INT, OVER_OUTCOMES, Symbol, Term, equal, number, subterms, variable

RANDOM_POINTS = 5
_TRIES = 4 * RANDOM_POINTS


def with_numeric_checks(derivation: Derivation) -> Report:
    """The report, with each arithmetic line evaluated. A lemma is evaluated at the values at which it is cited."""
    done: dict[Derivation, Report] = {}

    def measured(derivation: Derivation, tabled: Sequence[Values]) -> Report:
        if derivation in done:
            return done[derivation]
        report, conditions = derivation.report, list(derivation.statement.hypotheses.values())
        conditions = [condition for condition in conditions if not _is_about_processes(condition)]
        tabled = _legal(tabled, conditions, None)
        drawn = _drawn(derivation)

        def checked(steps: Sequence[Step]) -> tuple[Step, ...]:
            return tuple(_checked(step, tabled, drawn) for step in steps)

        steps = checked(report.steps)
        proof = checked(report.proof) if report.has_argument else steps
        lemmas = [
            measured(
                lemma, [_passed_on(values, replacements) for values in tabled] if derivation.witness is None else []
            )
            for lemma, replacements in derivation.citations.items()
        ]
        report = replace(report, steps=steps, proof=proof, rests_on=tuple(lemmas))
        if any(step.verdict is Verdict.PROVED and step.numeric and step.numeric.failures for step in (*steps, *proof)):
            report = replace(
                report, verdict=Verdict.UNKNOWN, note="a proved line fails in numbers: the checker has a fault"
            )
        done[derivation] = report
        return report

    return measured(derivation, [] if derivation.result is None else list(_table_points(derivation.result)))


def _is_about_processes(term: Term) -> bool:
    return term.random or any(node.op in OVER_OUTCOMES for node in subterms(term))


def _legal(starts: Sequence[Values], conditions: Sequence[Term], random: Random | None) -> list[Values]:
    return [values for start in starts if (values := completed(start, conditions, None, random)) is not None]


@cache
def _drawn(derivation: Derivation) -> list[Values]:
    conditions = [x for x in derivation.statement.hypotheses.values() if not _is_about_processes(x)]
    # A point is known to be legal only if each precondition can be evaluated at it.
    preconditions = [x for x in derivation.statement.preconditions.values() if not _is_about_processes(x)]
    random, points = Random(derivation.name), []
    for _ in range(_TRIES if not any(symbol.arity for x in preconditions for symbol in x.free) else 0):
        points += _legal([{}], conditions, random)
        if len(points) == RANDOM_POINTS:
            break
    return points


@cache
def _table_problems() -> list[Problem]:
    rows = [{**table.fixed, table.varied: value} for table in tables().tables for value in table.rows]
    return list(dict.fromkeys(read_problem(epsilon=x["epsilon"], delta=x["delta"], theta=x["theta"]) for x in rows))


def _table_points(result: Result) -> Iterator[Values]:
    """The problems of Tables I-III, as the result's own parameters."""
    for problem in _table_problems() if ESTIMATOR in result.models else ():
        values = dict(problem.values)
        if result in (paper.lemma_3_1, paper.lemma_4_1):
            values |= {"N": Point(values).integer(paper.theorem_3_1.terms["N"]), "delta": problem.delta / 2}
        if result in (paper.lemma_3_2, paper.lemma_4_2):
            values["epsilon"] = problem.theta / 2
        for algorithm in ALGORITHMS:
            if algorithm.sharp is result:
                values = dict(sharp_guarantee(problem, algorithm).values(problem))
        yield {name: _closed(value) for name, value in values.items()}


def _closed(value: object) -> Term | Lambda:
    if not isinstance(value, Sequence):
        return number(value)  # type: ignore[arg-type]
    index, body = variable("index", INT), number(0)
    for position, entry in enumerate(value):
        body = Term("if", equal(index, position), number(entry), body)
    return Lambda((index,), body)


def _passed_on(values: Values, replacements: Mapping[Symbol, Term | Lambda]) -> Values:
    """The values that a lemma's symbols take where it is cited."""
    passed: dict[str, Term | Lambda] = {}
    for symbol, given in replacements.items():
        body = given.body if isinstance(given, Lambda) else given
        if all(x.name in values and not x.random for x in given.free) and not _is_about_processes(body):
            body = substitute(body, {x: values[x.name] for x in given.free})
            passed[symbol.name] = Lambda(given.parameters, body) if isinstance(given, Lambda) else body
    return passed


def _checked(step: Step, tabled: Sequence[Values], drawn: Sequence[Values]) -> Step:
    line = step.term
    if line is None or any(map(_is_about_processes, (line, *step.assumptions))):
        return step
    random = Random(step.label)
    outcomes = [
        [_outcome(step, line, values, chance) for values in points]
        for points, chance in ((tabled, None), (drawn, random))
    ]
    at_tables, at_random = ([outcome for outcome in group if outcome is not None] for group in outcomes)
    if not at_tables and not at_random:
        return step
    slacks = [slack for _, slack in at_tables or at_random]
    least = None if None in slacks else min(filter(None, slacks))
    failures = sum(not holds for holds, _ in (*at_tables, *at_random))
    return replace(step, numeric=NumericCheck(len(at_tables) + len(at_random), failures, least))


def _outcome(step: Step, line: Term, start: Values, random: Random | None) -> tuple[bool, Decimal | None] | None:
    values = completed(start, step.assumptions, line, random)
    if values is None or not all(is_evaluable(term, values) for term in (line, *step.assumptions)):
        return None
    point = Point(values, PRECISION)
    try:
        has_ratio = (
            line.op in ("le", "lt")
            and line.args[0].op != "number"
            and point.holds((line.args[0] > 0) & (line.args[1] > 0))
        )
        return point.holds(line), point.approximate(line.args[1] / line.args[0], 3) if has_ratio else None
    except UndefinedError:
        return False, None
    except UndecidedError:
        return None
