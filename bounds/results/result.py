"""What a result is made of, and its evaluation for given parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy

from bounds.terms.binding import substitute
from bounds.terms.evaluation import Point, UndefinedError, Value
from bounds.terms.parsing import parse_statement
from bounds.terms.symbolic import from_sympy
from bounds.terms.term import Symbol, Term, all_of


@dataclass(frozen=True, eq=False)
class Model:
    """An algorithm or an environment as hypotheses: its symbols, and labelled statements about them in text."""

    name: str
    symbols: tuple[Symbol, ...]
    statements: Mapping[str, str]

    @cached_property
    def scope(self) -> dict[str, Symbol]:
        return {symbol.name: symbol for symbol in self.symbols}

    @cached_property
    def hypotheses(self) -> dict[str, Term]:
        return {label: parse_statement(text, self.scope) for label, text in self.statements.items()}


def declared(*symbols: Any) -> tuple[Symbol, ...]:
    """A model's symbols, from SymPy symbols and applications such as `p(i, k)`."""
    return tuple(from_sympy(symbol).value for symbol in symbols)


@dataclass(frozen=True, eq=False)
class Result:
    """If the models and the preconditions hold then so does each conclusion, where `holds` says that it is true.

    Each definition may use the earlier ones. The first conclusion is the headline.
    """

    name: str
    title: str
    citation: str
    definitions: Mapping[Any, Any]
    preconditions: tuple[Any, ...]
    conclusions: Mapping[str, Any]
    models: tuple[Model, ...] = ()
    holds: bool = True  # What the calculator relies on. The checker's verdict has to agree.
    horizon: Any = None  # The defined symbol after which the conclusion holds.
    step_limit: Any = None  # The defined symbol that is the largest step, or the least resolution, covered.
    remark: str = ""

    @property
    def conclusion(self) -> Any:
        return sympy.And(*self.conclusions.values())

    def __getitem__(self, name: Any) -> Any:
        """A defined quantity in terms of the parameters alone: `theorem_3_1["K_c"]`."""
        symbols = {symbol.name: symbol for symbol in self.definitions}
        if str(name) not in symbols:
            raise KeyError(f"{self.name} defines {', '.join(symbols)}, and not {name}")
        return self.expand(symbols[str(name)])

    def expand(self, expression: Any) -> Any:
        """The expression with each defined symbol replaced by its formula."""
        for symbol, formula in reversed(list(self.definitions.items())):
            expression = expression.xreplace({symbol: formula})
        return expression

    def term(self, expression: Any) -> Term:
        """The expression as a term over the parameters alone. SymPy takes no part in the substitution."""
        return substitute(from_sympy(expression), self._defined)

    @cached_property
    def _defined(self) -> dict[Symbol, Term]:
        defined: dict[Symbol, Term] = {}
        for symbol, formula in self.definitions.items():
            defined[from_sympy(symbol).value] = substitute(from_sympy(formula), defined)
        return defined

    @cached_property
    def terms(self) -> dict[str, Term]:
        """Each definition by name, as the term that is evaluated and proved."""
        return {symbol.name: term for symbol, term in self._defined.items()}

    @cached_property
    def precondition_terms(self) -> dict[Any, Term]:
        return {condition: self.term(condition) for condition in self.preconditions}

    @cached_property
    def conclusion_terms(self) -> dict[str, Term]:
        return {label: self.term(conclusion) for label, conclusion in self.conclusions.items()}

    @property
    def statement(self) -> Term:
        return all_of(*self.conclusion_terms.values())

    def unmet(self, values: Mapping[str, Value], point: Point | None = None) -> Any:
        """The first precondition that the values break, or None. Those that need other values are passed over."""
        point = point or Point(values)
        for condition, term in self.precondition_terms.items():
            if all(symbol.name in values for symbol in term.free):
                try:
                    if not point.holds(term):
                        return condition
                except UndefinedError:
                    return condition
        return None
