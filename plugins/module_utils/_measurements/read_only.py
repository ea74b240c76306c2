"""Declare a dataclass that mypy keeps frozen, for the kinds of which a report builds hundreds for each host.

Python's own frozen dataclasses set each field through a call, and so take three times as long to build.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Callable, TypeVar

T = TypeVar("T")

if TYPE_CHECKING:
    from typing import dataclass_transform

    @dataclass_transform(frozen_default=True, field_specifiers=(field,))
    def read_only(*, slots: bool = False) -> Callable[[type[T]], type[T]]: ...

else:

    def read_only(**options: bool) -> Callable[[type[T]], type[T]]:
        return dataclass(unsafe_hash=True, **options)
