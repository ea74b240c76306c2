"""Run one rule so that its failure costs only what it would have found."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import ParamSpec, TypeVar

from .judgement import Blocker

P = ParamSpec("P")
T = TypeVar("T")
D = TypeVar("D")
H = TypeVar("H")


def run_rule(rule: Callable[P, Iterable[T]], *args: P.args, **kwargs: P.kwargs) -> list[T | Blocker]:
    """Return what the rule yields. If it raises, that ends with a blocker, which makes its check an error."""
    seen: list[T | Blocker] = []
    try:
        seen.extend(rule(*args, **kwargs))
    except Exception as error:
        seen.append(rule_failure(rule.__name__, error))
    return seen


def run_on_each(rules: Iterable[Callable[[D, H], Iterable[T]]], devices: Sequence[D], host: H) -> list[T | Blocker]:
    """Run each rule on each of a host's devices, as `run_rule` would."""
    seen: list[T | Blocker] = []
    for rule, device in product(rules, devices):
        try:
            seen.extend(rule(device, host))
        except Exception as error:
            seen.append(rule_failure(rule.__name__, error))
    return seen


def rule_failure(name: str, error: Exception) -> Blocker:
    reason = f"the rule {name} failed ({type(error).__name__}: {error}). Report this with the run folder"
    return Blocker(reason, is_rule_failure=True)
