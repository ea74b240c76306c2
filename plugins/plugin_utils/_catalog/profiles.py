"""The sets of checks that an operator picks from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .files import load


@dataclass(frozen=True)
class Profile:
    checks: list[str]
    defaults: Mapping[str, Any] = field(default_factory=dict)


PROFILES = {name: Profile(**entry) for name, entry in load("profiles").items()}
