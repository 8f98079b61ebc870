"""The proof checker's command."""

from pathlib import Path
from typing import Annotated

import typer

from bounds.cli.options import Json
from bounds.render.console import display, display_json, progress
from bounds.render.files import check_writable, write_files

commands = typer.Typer()


@commands.command()
def check(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME | FILE.py", help="What to check.  [default: all that is bundled]"),
    ] = None,
    lemmas: Annotated[bool, typer.Option("--lemmas", help="Also show the proof of each lemma that is used.")] = False,
    latex: Annotated[Path | None, typer.Option(metavar="FILE", help="Write an appendix that compiles alone.")] = None,
    as_json: Json = False,
) -> None:
    """Check proofs line by line: the bundled ones, or your own.

    A FILE.py is a Python program, and is run.
    """
    from bounds.checker import checking
    from bounds.checker.reports import Verdict
    from bounds.render.appendix import appendix_latex
    from bounds.render.checks import report_text, reports_json, summary_text

    check_writable(latex)
    with progress("Checking") as update:
        reports = checking.check(names=names or (), progress=update)
    if latex:
        write_files({latex: appendix_latex(reports)})
    if as_json:
        display_json(reports_json(reports))
    elif names or lemmas:
        display(*[part for report in reports for part in ("", *report_text(report, lemmas=lemmas))][1:])
    else:
        display(*summary_text(reports))
    if not all(report.verdict is Verdict.PROVED if names else report.is_as_relied_on for report in reports):
        raise typer.Exit(1)
