"""The simulator's commands."""

import typer

commands = typer.Typer()
