"""The proof checker's command."""

import typer

commands = typer.Typer()
