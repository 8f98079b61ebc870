"""The `bounds` command: arguments, one library call, one renderer.

Each command imports its library inside its body, so that `--help` and the other commands start fast.
"""

import sys

import typer

from bounds.cli import calculate, check, learning, prove, simulate
from bounds.render.console import notify, printable
from bounds.terms.errors import InputError

BAD_INPUT = 2

app = typer.Typer(
    help="Finite-time bounds for learning automata and reinforcement learning: computed, proved, simulated.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (calculate, prove, check, simulate, learning):
    app.add_typer(module.commands)


def main(arguments: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return app(arguments or ["--help"], prog_name="bounds", standalone_mode=False) or 0
    except InputError as error:
        message = str(error)
    except typer.TyperException as error:
        message = error.format_message()
    notify(f"error: {printable(' '.join(message.split()))}")
    return BAD_INPUT
