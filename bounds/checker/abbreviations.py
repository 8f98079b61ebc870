"""Put a proof's abbreviations back into a term, for display only."""

from collections.abc import Mapping
from functools import cache

from bounds.terms.binding import Lambda, as_function
from bounds.terms.term import INT, MalformedError, Symbol, Term


def folded(term: Term, abbreviations: Mapping[str, Term | Lambda]) -> Term:
    """The term with a symbol in place of each part that has a name. The latest name wins."""
    functions = [(name, as_function(meaning)) for name, meaning in reversed(list(abbreviations.items()))]

    @cache
    def fold(node: Term) -> Term:
        for name, function in functions if node.args else ():
            found: dict[Term, Term] = {}
            if function.body.args and _matches(function.body, node, function.parameters, found):
                arguments = [fold(found[parameter]) for parameter in function.parameters if parameter in found]
                if len(arguments) == len(function.parameters) and all(x.sort is INT for x in arguments):
                    return Symbol(name, node.sort, len(arguments), node.random)(*arguments)
        try:
            return node.with_args(*map(fold, node.args))
        except MalformedError:
            return node

    return fold(term)


def _matches(pattern: Term, node: Term, parameters: tuple[Term, ...], found: dict[Term, Term]) -> bool:
    if pattern in parameters:
        return found.setdefault(pattern, node) is node
    if not parameters or pattern.op != node.op or pattern.value != node.value or len(pattern.args) != len(node.args):
        return pattern is node
    if pattern.op in ("forall", "sum") and node.loose:  # Its arguments would be read under the wrong binder.
        return False
    return all(_matches(a, b, parameters, found) for a, b in zip(pattern.args, node.args, strict=True))
