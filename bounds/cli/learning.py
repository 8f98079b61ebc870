"""The commands for averages, MDPs, Q-learning and classifier systems."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bounds.cli.options import Budget, Delta, Epsilon, Json, MaxReward, OptionalEpsilon, Seed, number
from bounds.render import learning as render
from bounds.render.console import display, display_json, forewarn, progress

if TYPE_CHECKING:
    from rich.console import RenderableType

commands = typer.Typer()

Gamma = Annotated[str, number("--gamma", help="Discount factor, between 0 and 1.")]
Steps = Annotated[str | None, number("--steps", help="In place of -e: the number of steps.")]
Alpha = Annotated[str | None, number("--alpha", help="The constant step.  [default: the best]")]
File = Annotated[
    Path | None,
    typer.Argument(metavar="FILE.npz", help="Holds P (actions x states x states) and R (states x actions)."),
]
Gym = Annotated[str | None, typer.Option(metavar="ID", help="A Gymnasium toy-text environment.")]
Rescale = Annotated[bool, typer.Option("--rescale", help="Divide P's rows by their sums, if within 0.01 of 1.")]
Validate = Annotated[bool, typer.Option("--validate", help="Also hold the answer against simulated runs.")]
Runs = Annotated[str | None, number("--runs", help="With --validate: independent runs.  [default: enough]")]


def _answer(
    result: Any,
    to_json: Callable[[Any], dict[str, object]],
    to_text: Callable[[Any], "list[RenderableType]"],
    as_json: bool,
    *,
    found: bool = True,
    effort: dict[str, Any] | None = None,
) -> None:
    """Print a result and, given an effort, what simulation makes of it. "No" is no bound, or a violated one."""
    if not as_json:
        display(*to_text(result))
    checked: dict[str, object] = {}
    if effort and found:
        from bounds.render.validation import validations_json, validations_text
        from bounds.simulation.learning_checks import validate_answer

        with progress("Validating") as update:
            validations = validate_answer(result, progress=update, forewarn=forewarn, **effort)
        found = not any(validation.contradicts_us for validation in validations)
        checked = {"validation": validations_json(validations)}
        if not as_json:
            display("", *validations_text(validations))
    if as_json:
        display_json(to_json(result) | checked)
    if not found:
        raise typer.Exit(1)


@commands.command()
def average(
    delta: Delta,
    epsilon: OptionalEpsilon = None,
    steps: Steps = None,
    alpha: Alpha = None,
    max_reward: MaxReward = "1",
    validate: Validate = False,
    runs: Runs = None,
    budget: Budget = None,
    seed: Seed = "0",
    as_json: Json = False,
) -> None:
    """The step and the samples that an average needs."""
    from bounds.learning import averages

    result = averages.average(epsilon=epsilon, delta=delta, steps=steps, alpha=alpha, max_reward=max_reward)
    effort = {"runs": runs, "budget": budget, "seed": seed} if validate else None
    found = result.K is not None
    _answer(result, render.average_json, render.average_text, as_json, found=found, effort=effort)


@commands.command()
def mdp(
    gamma: Gamma,
    epsilon: Epsilon,
    file: File = None,
    gym: Gym = None,
    policy: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Evaluate this policy: an action for each state, or 'uniform'."),
    ] = None,
    q_values: Annotated[bool, typer.Option("--q-values", help="Also give the Q-values.")] = False,
    rescale: Rescale = False,
    validate: Annotated[
        bool, typer.Option("--validate", help="Also run value iteration for the steps known beforehand.")
    ] = False,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Solve a finite MDP, to a guaranteed error."""
    from bounds.learning import planning

    model: dict[str, Any] = {"file": file, "gym": gym, "rescale": rescale, "gamma": gamma, "epsilon": epsilon}
    _answer(
        planning.mdp(**model) if policy is None else planning.evaluate_policy(policy=policy, **model),
        lambda result: render.values_json(result, q_values),
        lambda result: render.values_text(result, q_values),
        as_json,
        effort={"budget": budget} if validate else None,
    )


@commands.command()
def q_learning(
    gamma: Gamma,
    delta: Delta,
    epsilon: OptionalEpsilon = None,
    states: Annotated[str | None, number("--states", help="Number of states.")] = None,
    actions: Annotated[str | None, number("-r", "--actions", help="Number of actions.")] = None,
    pairs: Annotated[str | None, number("--pairs", help="In place of those two: the table's size.")] = None,
    steps: Steps = None,
    alpha: Alpha = None,
    max_reward: MaxReward = "1",
    validate: Validate = False,
    runs: Runs = None,
    budget: Budget = None,
    seed: Seed = "0",
    as_json: Json = False,
) -> None:
    """The step and the steps that synchronous Q-learning needs."""
    from bounds.learning import q_bounds

    result = q_bounds.q_learning(
        epsilon=epsilon,
        delta=delta,
        gamma=gamma,
        states=states,
        actions=actions,
        pairs=pairs,
        steps=steps,
        alpha=alpha,
        max_reward=max_reward,
    )
    effort = {"runs": runs, "budget": budget, "seed": seed} if validate else None
    views = render.q_learning_json, render.q_learning_text
    _answer(result, *views, as_json, found=result.K is not None, effort=effort)


@commands.command()
def q_learner(
    gamma: Gamma,
    file: File = None,
    gym: Gym = None,
    epsilon: Annotated[str | None, number("-e", "--epsilon", help="Run until this error is guaranteed.")] = None,
    steps: Annotated[str | None, number("--steps", help="Or run this long.  [default: 1e7 samples]")] = None,
    alpha: Annotated[str | None, number("--alpha", help="The constant step.  [default: to suit]")] = None,
    delta: Delta = "0.05",
    exploration: Annotated[str, number("--exploration", help="Chance of a random action along a trajectory.")] = "0.3",
    rescale: Rescale = False,
    seed: Seed = "0",
    as_json: Json = False,
) -> None:
    """Run Q-learning on an MDP, against the exact Q*."""
    from bounds.learning import q_learner

    with progress("Learning") as update:
        result = q_learner.q_learner(
            file=file,
            gym=gym,
            rescale=rescale,
            gamma=gamma,
            epsilon=epsilon,
            steps=steps,
            alpha=alpha,
            delta=delta,
            exploration=exploration,
            seed=seed,
            progress=update,
        )
    _answer(result, render.comparison_json, render.comparison_text, as_json, found=bool(result.runs))


@commands.command()
def population(
    bits: Annotated[str, number("--bits", help="Length of an input.")],
    specificity: Annotated[str, number("--specificity", help="Chance that a rule specifies a bit.")],
    delta: Annotated[str | None, number("-d", "--delta", help="Allowed probability of failure.")] = None,
    size: Annotated[str | None, number("--size", help="In place of -d: the number of rules.")] = None,
    order: Annotated[
        str | None, number("--order", help="Ask for a schema of so many bits, and not for covering.")
    ] = None,
    actions: Annotated[str | None, number("-r", "--actions", help="With --order: actions.  [default: 2]")] = None,
    validate: Validate = False,
    runs: Runs = None,
    budget: Budget = None,
    seed: Seed = "0",
    as_json: Json = False,
) -> None:
    """The rules that a classifier system needs at the start."""
    from bounds.learning import populations

    result = populations.population(
        bits=bits, specificity=specificity, delta=delta, size=size, order=order, actions=actions
    )
    effort = {"runs": runs, "budget": budget, "seed": seed} if validate else None
    views = render.population_json, render.population_text
    _answer(result, *views, as_json, found=result.N is not None, effort=effort)


@commands.command()
def xcs(
    bits: Annotated[str, number("--bits", help="The multiplexer: 3, 6, 11 or 20.")] = "6",
    size: Annotated[str | None, number("--size", help="Most rules.  [default: 200, 400, 800, 2000]")] = None,
    steps: Annotated[str | None, number("--steps", help="Trials.  [default: until all is right]")] = None,
    genetic: Annotated[bool, typer.Option("--genetic/--no-genetic", help="Breed rules, or only update them.")] = True,
    seed: Seed = "0",
    as_json: Json = False,
) -> None:
    """Train a classifier system on the multiplexer."""
    from bounds.learning import xcs

    with progress("Learning") as update:
        result = xcs.xcs(bits=bits, size=size, steps=steps, genetic=genetic, seed=seed, progress=update)
    _answer(result, render.training_json, render.training_text, as_json)
