"""Value iteration and Q-learning on a finite MDP with S states, A actions and rewards in [0, M]."""

from typing import Any

import sympy
from sympy import Abs, And, Implies, Max, ceiling, log

from bounds.results.averages import ALPHA_RANGE, alpha, error, eta, failure, noise_risk
from bounds.results.paper import K
from bounds.results.result import Model, Result, declared
from bounds.results.symbols import M, epsilon, k, reward, t
from bounds.terms.notation import ForAll, Probability, process

gamma, V, low, high, below, above, loss = sympy.symbols("gamma V low high below above loss", real=True)
S, A, D, s, a, u = sympy.symbols("S A D s a u", integer=True)
transition, R, V_star, Q_star, V_pi, iterate, v, Tv, w, Tw = sympy.symbols(
    "transition R V_star Q_star V_pi iterate v Tv w Tw", cls=sympy.Function, real=True
)
best, greedy, pi, rho = sympy.symbols("best greedy pi rho", cls=sympy.Function, integer=True)
Q, successor, favourite = process("Q"), process("successor", integer=True), process("favourite", integer=True)

MDP_RANGES = (gamma > 0, gamma < 1, M > 0, S >= 1, A >= 1)
_LARGEST_VALUE = {V: M / (1 - gamma)}
_STATES = "for s in range(S)"
_PAIRS = "for s in range(S) for a in range(A)"
_STEPS = "for t in range(oo)"


def _backup(values: str, action: str) -> str:
    return f"R(s, {action}) + gamma*sum(transition(s, {action}, u)*{values} for u in range(S))"


def _optimal_backup(label: str, result: str, values: str, policy: str, times: str = "") -> dict[str, str]:
    """`result` is the largest backup of `values` over the actions, and `policy` attains it."""
    return {
        f"{label}: attained": f"all(0 <= {policy} < A and {result} == {_backup(values, policy)} {times} {_STATES})",
        f"{label}: largest": f"all({result} >= {_backup(values, 'a')} {times} {_PAIRS})",
    }


def _in_each_state(claim: Any) -> Any:
    return ForAll(s, 0, S, claim)


_PLANNING_SYMBOLS = declared(
    *(S, A, M, gamma, transition(s, a, u), R(s, a), V_star(s), best(s), iterate(t, s), greedy(t, s)),
    *(v(s), Tv(s), pi(s), V_pi(s), w(s), Tw(s), rho(s)),
)

MDP = Model(
    "a finite MDP, with V_star the solution of Bellman's equation",
    _PLANNING_SYMBOLS,
    {
        "probabilities": f"all(transition(s, a, u) >= 0 {_PAIRS} for u in range(S))",
        "rows": f"all(sum(transition(s, a, u) for u in range(S)) == 1 {_PAIRS})",
        "reward range": f"all(0 <= R(s, a) <= M {_PAIRS})",
        **_optimal_backup("optimal", "V_star(s)", "V_star(u)", "best(s)"),
    },
)

VALUE_ITERATION = Model(
    "value iteration from 0",
    _PLANNING_SYMBOLS,
    {
        "start": f"all(iterate(0, s) == 0 {_STATES})",
        **_optimal_backup("sweep", "iterate(t + 1, s)", "iterate(t, u)", "greedy(t, s)", _STEPS),
    },
)

BACKUPS = Model(
    "any values v and w, their backups Tv and Tw, and the value V_pi of a policy pi that is greedy for v",
    _PLANNING_SYMBOLS,
    {
        **_optimal_backup("Tv", "Tv(s)", "v(u)", "pi(s)"),
        **_optimal_backup("Tw", "Tw(s)", "w(u)", "rho(s)"),
        "policy value": f"all(V_pi(s) == {_backup('V_pi(u)', 'pi(s)')} {_STATES})",
    },
)

value_iteration = Result(
    "value-iteration",
    "Value iteration converges, and any answer can be certified",
    "Puterman, Markov Decision Processes, 1994, chapter 6",
    definitions={
        **_LARGEST_VALUE,
        K: Max(0, ceiling(log(V / epsilon) / log(1 / gamma)), evaluate=False),
        below: gamma * low / (1 - gamma),
        above: gamma * high / (1 - gamma),
        loss: 2 * gamma * epsilon / (1 - gamma),
    },
    preconditions=(*MDP_RANGES, epsilon > 0, k >= K),
    conclusions={
        "converged": _in_each_state(Abs(iterate(k, s) - V_star(s)) <= epsilon),
        "contraction": Implies(
            _in_each_state(Abs(v(s) - w(s)) <= high), _in_each_state(Abs(Tv(s) - Tw(s)) <= gamma * high)
        ),
        "span": Implies(
            _in_each_state(And(low <= Tv(s) - v(s), Tv(s) - v(s) <= high)),
            _in_each_state(And(Tv(s) + below <= V_star(s), V_star(s) <= Tv(s) + above)),
        ),
        "greedy loss": Implies(
            _in_each_state(Abs(v(s) - V_star(s)) <= epsilon), _in_each_state(V_star(s) - V_pi(s) <= loss)
        ),
    },
    models=(MDP, VALUE_ITERATION, BACKUPS),
    horizon=K,
)

_NEXT = "successor(t, s, a)"
_LEARNING_SYMBOLS = declared(
    *(S, A, M, gamma, alpha, Q_star(s, a), best(s)),
    *(Q(t, s, a), favourite(t, s), reward(t, s, a), successor(t, s, a)),
)

SAMPLED_MDP = Model(
    "a finite MDP that gives each pair one sample a step, with Q_star the solution of Bellman's equation",
    _LEARNING_SYMBOLS,
    {
        "reward range": f"surely(all(0 <= reward(t, s, a) <= M {_STEPS} {_PAIRS}))",
        "successor is a state": f"surely(all(0 <= {_NEXT} < S {_STEPS} {_PAIRS}))",
        "past": f"all(known(reward(t, s, a), t + 1) and known({_NEXT}, t + 1) {_STEPS} {_PAIRS})",
        "best is an action": f"all(0 <= best(s) < A {_STATES})",
        "best": f"all(Q_star(s, a) <= Q_star(s, best(s)) {_PAIRS})",
        "optimal": f"surely(all(E[t](reward(t, s, a) + gamma*Q_star({_NEXT}, best({_NEXT}))) == Q_star(s, a)"
        f" {_STEPS} {_PAIRS}))",
    },
)

Q_LEARNING = Model(
    "synchronous Q-learning",
    _LEARNING_SYMBOLS,
    {
        "start": f"surely(all(0 <= Q(0, s, a) <= M/(1 - gamma) {_PAIRS}))",
        "favourite is an action": f"surely(all(0 <= favourite(t, s) < A {_STEPS} {_STATES}))",
        "favourite": f"surely(all(Q(t, s, a) <= Q(t, s, favourite(t, s)) {_STEPS} {_PAIRS}))",
        "update": "surely(all(Q(t + 1, s, a) == Q(t, s, a)"
        f" + alpha*(reward(t, s, a) + gamma*Q(t, {_NEXT}, favourite(t, {_NEXT})) - Q(t, s, a)) {_STEPS} {_PAIRS}))",
    },
)

q_learning = Result(
    "q-learning",
    "Synchronous Q-learning with a constant step comes near Q*",
    "pursuit-bounds, docs/q-learning.md; the algorithm is from Watkins, 1989",
    definitions={
        **_LARGEST_VALUE,
        D: S * A,
        error: (1 - alpha * (1 - gamma)) ** K * V + eta / (1 - gamma),
        failure: D * K * noise_risk(V),
    },
    preconditions=(*MDP_RANGES, *ALPHA_RANGE, eta > 0, K >= 0, k >= K),
    conclusions={
        "accurate": Probability(_in_each_state(ForAll(a, 0, A, Abs(Q(k, s, a) - Q_star(s, a)) <= error))) >= 1 - failure
    },
    models=(SAMPLED_MDP, Q_LEARNING),
)
