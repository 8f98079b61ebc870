"""The prover's command."""

import typer

commands = typer.Typer()
