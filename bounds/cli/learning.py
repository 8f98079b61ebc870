"""The commands for averages, MDPs, Q-learning and classifier systems."""

import typer

commands = typer.Typer()
