"""The commands that put the results themselves at hand."""

from typing import Annotated

import typer

from bounds.cli.options import Json
from bounds.render.console import display, display_json
from bounds.terms.errors import InputError, quoted

commands = typer.Typer()


@commands.command()
def show(
    name: Annotated[list[str] | None, typer.Argument(metavar="[NAME]", help="Such as lemma-3.1.")] = None,
    at: Annotated[
        list[str] | None,
        typer.Option(metavar="SYMBOL=NUMBER", help="Evaluate the result here. Give it once for each parameter."),
    ] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print LaTeX to \\input.")] = False,
    standalone: Annotated[bool, typer.Option("--standalone", help="Print LaTeX that compiles alone.")] = False,
    as_json: Json = False,
) -> None:
    """List the results, or state or evaluate one."""
    from bounds.render import results as render
    from bounds.results import catalogue

    if (latex or standalone) and (as_json or at):
        raise InputError("LaTeX cannot be printed together with --json or --at")
    if at and not name:
        raise InputError("--at needs the name of a result")
    results = (catalogue.show(" ".join(name)),) if name else catalogue.show()
    if at:
        values = results[0].at(**_assignments(at))
        if as_json:
            display_json(render.values_json(values))
        else:
            display(*render.values_text(values), *filter(None, [results[0].remark]))
    elif latex or standalone:
        typer.echo(render.results_latex(results, standalone=standalone), nl=False)
    elif as_json:
        display_json(render.result_json(results[0]) if name else [render.result_json(each) for each in results])
    else:
        display(*([render.statement_text(results[0])] if name else render.catalogue_text(results)))


@commands.command()
def repl() -> None:
    """Explore every result and symbol in IPython."""
    from bounds.cli.shell import start

    start()


def _assignments(texts: list[str]) -> dict[str, str]:
    values = {}
    for text in texts:
        symbol, equals, value = (part.strip() for part in text.partition("="))
        if not equals or symbol in values:
            raise InputError(f"--at {quoted(text)} must be SYMBOL=NUMBER, with each symbol given once")
        values[symbol] = value
    return values
