"""A result laid out for reading, as plain text and as mathematics."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import sympy
from sympy.printing.pretty.pretty import PrettyPrinter
from sympy.printing.pretty.stringpict import prettyForm

from bounds.results import sharp
from bounds.results.result import Result
from bounds.results.symbols import theta
from bounds.results.typesetting import symbol_latex, symbol_text, term_latex, wrapped_lines
from bounds.terms.printing import printed
from bounds.terms.symbolic import from_sympy
from bounds.terms.term import Term, is_variable, subterms

_B = sympy.Function("B", real=True)
_x, _y, _theta = sympy.symbols("x y theta", integer=True)  # Only for print: a term's functions take integers.
_a = sympy.Function("a", integer=True)
_PAIR_RISKS = {
    sharp.pair_risk(sharp.a(sharp.G), 0): _B(_a(sharp.G), 0),
    sharp.pair_risk(sharp.a(sharp.g), theta - sharp.a(sharp.g + 1)): _B(_a(sharp.g), _theta - _a(sharp.g + 1)),
}
_RELATIONS = {"==": "=", "<": "<", ">": ">", "<=": r"\le", ">=": r"\ge"}


@dataclass(frozen=True)
class Section:
    heading: str
    lines: list[tuple[str, Any]]  # A label, and a SymPy statement or a term.
    inline: bool = False


def sections(result: Result, *, models: bool = True) -> Iterator[Section]:
    """Definitions, preconditions, conclusions, and then the hypotheses of each model."""
    yield Section("Let", [("", equation) for equation in definitions(result)])
    yield Section("If", [("", condition) for condition in result.preconditions], inline=True)
    labelled = len(result.conclusions) > 1
    yield Section("then", [(label * labelled, conclusion) for label, conclusion in result.conclusions.items()])
    for model in result.models if models else ():
        yield Section(f"Model: {model.name}", list(model.hypotheses.items()))


def definitions(result: Result) -> Iterator[Any]:
    """As equations. The sharp theorems' F is too long to read unless the risk of one pair has a name."""
    for symbol, formula in result.definitions.items():
        if symbol == sharp.F:
            yield sympy.Eq(_B(_x, _y), sharp.pair_risk(_x, _y), evaluate=False)
            formula = formula.xreplace(_PAIR_RISKS)
        yield sympy.Eq(symbol, formula, evaluate=False)


def result_text(result: Result, width: int = 80) -> str:
    lines = [*wrapped_lines(f"{result.name}: {result.title}", width), *wrapped_lines(result.citation, width)]
    lines += wrapped_lines(result.remark, width)
    for section in sections(result):
        lines += ["", *wrapped_lines(section.heading, width)]
        if section.inline:
            lines += wrapped_lines(", ".join(one_line(condition) for _, condition in section.lines), width, "  ", "  ")
            continue
        blocks = [_block(label, statement, width) for label, statement in section.lines]
        spaced = not isinstance(section.lines[0][1], Term) and any(len(block) > 1 for block in blocks)
        for index, block in enumerate(blocks):
            lines += [""] * (spaced and index > 0) + block
    return "\n".join(lines)


def result_math(result: Result) -> str:
    """One array for math mode, as notebooks want it."""
    heading = [f"{result.name}: {result.title}", result.citation, result.remark]
    rows = [_words(text) for text in heading if text]
    for section in sections(result):
        rows.append(r"\\ " + _words(section.heading))
        statements = [(_words(f"{label}: ") if label else "") + statement_latex(line) for label, line in section.lines]
        if section.inline:
            statements = [r",\quad ".join(statements[start : start + 6]) for start in range(0, len(statements), 6)]
        rows += [rf"\quad\displaystyle {statement}" for statement in statements]
    return "\\begin{array}{l}\n" + " \\\\[2pt]\n".join(rows) + "\n\\end{array}"


def statement_latex(statement: Any) -> str:
    """A SymPy expression or a term. A relation keeps the side that it was written on."""
    if isinstance(statement, Term):
        return term_latex(statement)
    if getattr(statement, "rel_op", None) in _RELATIONS:
        return f" {_RELATIONS[statement.rel_op]} ".join(term_latex(from_sympy(side)) for side in statement.args)
    return term_latex(from_sympy(statement))


def one_line(statement: Any) -> str:
    """A SymPy expression or a term as a line of text, with Greek letters."""
    if getattr(statement, "rel_op", None) in _RELATIONS:
        return f" {statement.rel_op.replace('==', '=')} ".join(map(one_line, statement.args))
    term = statement if isinstance(statement, Term) else from_sympy(statement)
    names = {part: symbol_text(part.value.name) for part in subterms(term) if is_variable(part)}
    return printed(term, names).replace(" == ", " = ")


def drawn(expression: Any, width: int) -> list[str] | None:
    """The lines of a SymPy expression in two dimensions, if it fits this width."""
    picture = [line.rstrip() for line in _Drawing({"wrap_line": False}).doprint(expression).splitlines()]
    return picture if max(map(len, picture), default=0) <= width else None


class _Drawing(PrettyPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Any, bold_name: bool = False) -> Any:
        return prettyForm(symbol_text(symbol.name) if self._use_unicode else symbol.name)

    def _print_Max(self, extreme: Any) -> Any:
        return self._helper_print_function(extreme.func, extreme.args, func_name=extreme.func.__name__.lower())

    _print_Min = _print_Max


def _block(label: str, statement: Any, width: int) -> list[str]:
    start = f"  {label}: " if label else "  "
    if not isinstance(statement, Term) and (picture := drawn(statement, width - 4)):
        return [start.rstrip()] * bool(label) + [("    " if label else "  ") + line for line in picture]
    return wrapped_lines(one_line(statement), width, start, "      ")


def _words(text: str) -> str:
    """Our own prose for math mode. A word such as V_star is a symbol."""
    words = [f"}}{symbol_latex(word)}\\text{{" if "_" in word else word for word in text.split(" ")]
    return rf"\text{{{' '.join(words)}}}"
