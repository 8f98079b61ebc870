"""The `bounds` command: arguments, one library call, one renderer.

Each command imports its library inside its body, so that `--help` and the other commands start fast.
"""

import gc
import sys

import typer

from bounds.cli import calculate, check, learning, prove, simulate
from bounds.render.console import notify, printable
from bounds.render.spelling import spell_out_what_cannot_be_shown
from bounds.terms.errors import InputError

BAD_INPUT = 2
CLOSED_PIPE = 141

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
    spell_out_what_cannot_be_shown()
    try:
        return app(arguments or ["--help"], prog_name="bounds", standalone_mode=False) or 0
    except SystemExit as stop:  # Typer and rich answer a closed pipe with status 1, which here would mean "no".
        return CLOSED_PIPE if isinstance(stop.__context__, BrokenPipeError) else int(stop.code or 0)
    except InputError as error:
        message = str(error)
    except typer.TyperException as error:
        message = error.format_message()
    notify(f"error: {printable(' '.join(message.split()))}")
    return BAD_INPUT


def script() -> int:
    """`main`, for a process that ends with it. Collecting SymPy's many objects would take a quarter of `compute`."""
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()
    return status
