"""What SymPy lacks for statements about processes: probability, and quantifiers over a range of integers."""

from typing import Any, ClassVar

import sympy
from sympy.logic.boolalg import Boolean
from sympy.printing.pretty.stringpict import prettyForm


def process(name: str, *, integer: bool = False) -> Any:
    """A random function of integer indices."""
    return sympy.Function(name, random=True, **{"integer" if integer else "real": True})


class Probability(sympy.Expr):
    """The probability of an event."""

    is_commutative = True
    is_real = True
    is_number = False

    def _sympystr(self, printer: Any) -> str:
        return f"P({printer._print(self.args[0])})"

    def _latex(self, printer: Any) -> str:
        return rf"\Pr\left[{printer._print(self.args[0])}\right]"

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(*prettyForm(*printer._print(self.args[0]).parens()).left("P"))


class Quantifier(Boolean):
    """`ForAll(i, start, stop, body)` or `Exists(...)`, over the integers start <= i < stop. `stop` may be `oo`."""

    word: ClassVar[str]
    sign: ClassVar[str]
    command: ClassVar[str]

    def __new__(cls, index: Any, start: Any, stop: Any, body: Any) -> Any:
        return Boolean.__new__(cls, index, sympy.sympify(start, strict=True), sympy.sympify(stop, strict=True), body)

    @property
    def free_symbols(self) -> Any:
        index, start, stop, body = self.args
        return start.free_symbols | stop.free_symbols | (body.free_symbols - {index})

    def _eval_subs(self, old: Any, new: Any) -> Any:
        index, start, stop, body = self.args
        return self.func(index, start.subs(old, new), stop.subs(old, new), body) if old == index else None

    def _limits(self, printer: Any, at_most: str, at_least: str) -> list[Any]:
        index, start, stop = map(printer._print, self.args[:3])
        return [index, at_least, start] if self.args[2] is sympy.oo else [start, at_most, index, " < ", stop]

    def _sympystr(self, printer: Any) -> str:
        return f"({self.word} {''.join(self._limits(printer, ' <= ', ' >= '))}: {printer._print(self.args[3])})"

    def _latex(self, printer: Any) -> str:
        limits = "".join(self._limits(printer, r" \leq ", r" \geq "))
        return rf"\left({self.command}\, {limits} :\ {printer._print(self.args[3])}\right)"

    def _pretty(self, printer: Any) -> Any:
        unicode = printer._use_unicode
        limits = self._limits(printer, *((" ≤ ", " ≥ ") if unicode else (" <= ", " >= ")))
        line = prettyForm(f"{self.sign if unicode else self.word} ").right(*limits, ": ", printer._print(self.args[3]))
        return prettyForm(*prettyForm(*line).parens())


class ForAll(Quantifier):
    word, sign, command = "for all", "∀", r"\forall"


class Exists(Quantifier):
    word, sign, command = "for some", "∃", r"\exists"
