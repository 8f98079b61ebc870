"""Loops compiled by numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, ParamSpec, TypeVar, cast

import numba

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def compiled(loop: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    dispatcher: Any = numba.njit(loop, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # With no writable folder, it is compiled on each run.
        dispatcher.enable_caching()
    return cast("Callable[Parameters, Result]", dispatcher)
