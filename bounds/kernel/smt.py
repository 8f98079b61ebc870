"""The Z3 oracle: propositional logic, equality and polynomial arithmetic.

Z3 is shown no quantifier, and knows nothing of exp, log, roundings, sums or probabilities. Each such term is an
atom: an unknown function of its arguments.
"""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import lru_cache

import z3

from bounds.kernel.theorem import Theorem, _content, _derive, statement
from bounds.terms.term import BINDERS, BOOL, INT, OVER_OUTCOMES, Term, number

ORACLE = "Z3"
MAX_EXPANDED_POWER = 24
_SECONDS_IF_WORK_IS_MISCOUNTED = 10
_NATIVE = {"add": "+", "sub": "-", "neg": "-", "le": "<=", "lt": "<", "eq": "=", "if": "ite", "not": "not"}

# Each query gets a new context, so that no answer depends on an earlier one. Freeing one large block makes glibc
# keep the contexts' memory, which takes a query from 8 ms to 1 ms.
bytes(30 << 20)


class Theory(Enum):
    LINEAR = "integers and functions; a product of two unknowns is an atom"
    MIXED = "integers, functions and polynomials, incompletely"
    REAL = "polynomials over the reals, completely; each atom is an unrelated real"


@dataclass(frozen=True)
class Attempt:
    theorem: Theorem | None
    work: int  # In Z3's resource units, which repeat from run to run.
    model: Mapping[Term, Fraction | bool] | None = None  # Near values of the atoms, where Z3 finds the goal false.


def by_smt(
    goal: Term, premises: Iterable[Theorem], theory: Theory, work: int, *, model: bool = False, seed: int = 0
) -> Attempt:
    """Try to derive the goal from the premises, with at most so much work."""
    premises = tuple(premises)
    script = _Script(theory)
    for formula in (*(_content(premise).conclusion for premise in premises), ~statement(goal)):
        script.require(script.name(formula))
    context = z3.Context()
    solver = z3.Tactic("qfnra-nlsat", context).solver() if theory is Theory.REAL else z3.SimpleSolver(context)
    solver.set(rlimit=max(1, work), timeout=1000 * _SECONDS_IF_WORK_IS_MISCOUNTED, ctrl_c=False)
    if seed:
        solver.set(**({"seed": seed, "shuffle_vars": True} if theory is Theory.REAL else {"random_seed": seed}))
    solver.from_string("\n".join(script.lines))
    answer = solver.check()
    spent = solver.statistics().get_key_value("rlimit count")
    if answer == z3.unsat:
        return Attempt(_derive(ORACLE, goal, premises, trusted=True), spent)
    return Attempt(None, spent, _values(solver.model(), script.atoms) if model and answer == z3.sat else None)


@lru_cache(maxsize=2**14)
def atom_parts(term: Term) -> tuple[Hashable, tuple[Term, ...]]:
    """An atom as a function and its arguments. Under a binder, those are the largest parts that it does not bind."""
    arguments: list[Term] = []

    def shape(node: Term, outcome_bound: bool) -> Hashable:
        if node is not term and not node.loose and not (outcome_bound and node.random):
            arguments.append(node)
            return node.sort is BOOL
        binds = [False] * (len(node.args) - 1) + [node.op in OVER_OUTCOMES]
        return (
            node.op,
            node.value,
            *(shape(arg, outcome_bound or bind) for arg, bind in zip(node.args, binds, strict=False)),
        )

    if term.op in BINDERS or term.op in OVER_OUTCOMES:
        return (shape(term, False), term.sort), tuple(arguments)
    return (term.op, term.value, term.sort), term.args


class _Script:
    """SMT-LIB text in which each number is a Real, and each name is made up here."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.lines: list[str] = []
        self.names: dict[Term, str] = {}
        self.functions: dict[Hashable, str] = {}
        self.atoms: dict[str, Term] = {}

    def require(self, text: str) -> None:
        self.lines.append(f"(assert {text})")

    def name(self, term: Term) -> str:
        if term not in self.names:
            text = self.expression(term)
            self.names[term] = name = f"t{len(self.names)}"
            self.lines.append(f"(define-fun {name} () {_sort(term)} {text})")
        return self.names[term]

    def expression(self, term: Term) -> str:
        op, args = term.op, term.args
        if op in ("le", "lt", "eq") and self.theory is Theory.REAL and args[0].sort is args[1].sort is INT:
            m, n = map(self.name, args)  # Read as reals, two integers are still equal or at least 1 apart.
            self.require(f"(or (<= (+ {m} 1.0) {n}) (= {m} {n}) (<= (+ {n} 1.0) {m}))")
        if op in _NATIVE:
            return f"({_NATIVE[op]} {' '.join(map(self.name, args))})"
        match op, args:
            case "number", _:
                size = f"(/ {abs(term.value.numerator):d}.0 {term.value.denominator:d}.0)"
                return f"(- {size})" if term.value < 0 else size
            case "truth", _:
                return "true" if term.value else "false"
            case "and" | "or", _:
                return f"({op} {'true' if op == 'and' else 'false'} {' '.join(map(self.name, args))})"
            case "implies", (a, b):
                return self.name(~a | b)
            case "abs", (a,):
                return self.name(Term("max", a, -a))
            case "max" | "min", (a, b):
                return self.name(Term("if", a >= b if op == "max" else a <= b, a, b))
            case "mul", (a, b) if self.theory is not Theory.LINEAR or "number" in (a.op, b.op):
                return f"(* {self.name(a)} {self.name(b)})"
            case "div", (a, b) if b.op == "number" and b.value:
                return self.name(a * number(1 / b.value))
            case "div", (a, b) if a is not number(1):
                return self.name(a * (1 / b))
            case "div", (_, b):  # An inverse is an atom, of which nothing is said at 0.
                inverse = self.atom(term)
                if self.theory is not Theory.LINEAR:
                    self.require(f"(or (= {self.name(b)} 0.0) (= (* {self.name(b)} {inverse}) 1.0))")
                self.require(f"(=> (> {self.name(b)} 0.0) (> {inverse} 0.0))")
                return inverse
            case "pow", (a, n) if n.op == "number" and n.sort is INT and abs(n.value) <= MAX_EXPANDED_POWER:
                if n.value < 0:
                    return self.name((1 / a) ** -n)
                return self.name(a * a ** (n.value - 1) if n.value > 1 else a if n.value else number(1))
        return self.atom(term)

    def atom(self, term: Term) -> str:
        function, arguments = atom_parts(term)
        sort = "Int" if term.sort is INT and self.theory is not Theory.REAL else _sort(term)
        constant = f"a{len(self.atoms)}"
        self.atoms[constant] = term
        self.lines.append(f"(declare-const {constant} {sort})")
        if arguments and self.theory is not Theory.REAL:
            if function not in self.functions:
                self.functions[function] = f"f{len(self.functions)}"
                self.lines.append(
                    f"(declare-fun {self.functions[function]} ({' '.join(map(_sort, arguments))}) {sort})"
                )
            self.require(f"(= {constant} ({self.functions[function]} {' '.join(map(self.name, arguments))}))")
        return f"(to_real {constant})" if sort == "Int" else constant


def _sort(term: Term) -> str:
    return "Bool" if term.sort is BOOL else "Real"


def _values(model: z3.ModelRef, atoms: Mapping[str, Term]) -> dict[Term, Fraction | bool]:
    found = {constant.name(): constant for constant in model.decls()}
    values: dict[Term, Fraction | bool] = {}
    for name, atom in atoms.items():
        if name in found and atom.sort is BOOL:
            values[atom] = z3.is_true(model[found[name]])
        elif name in found:
            value = model[found[name]]
            values[atom] = Fraction((value.approx(30) if z3.is_algebraic_value(value) else value).as_string())
    return values
