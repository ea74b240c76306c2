"""Failures of the environment, which must never be taken for failures of the hardware."""

import re
from collections.abc import Sequence

from .files import load

_REMEDIES = [(re.compile(row["pattern"]), str(row["remedy"]), row.get("only_if_all")) for row in load("remedies")]


def remedy_for(last_words: str, those_of_all: Sequence[str] = ()) -> str | None:
    for pattern, remedy, only_if_all in _REMEDIES:
        if pattern.search(last_words) and (not only_if_all or all(map(pattern.search, those_of_all))):
            return remedy
    return None
