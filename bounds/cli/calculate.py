"""The calculator's commands."""

import typer

commands = typer.Typer()
