"""Failures of the environment, which must never be taken for failures of the hardware."""

import re

from .files import load

_REMEDIES = [(re.compile(row["pattern"]), str(row["remedy"])) for row in load("remedies")]


def remedy_for(last_words: str) -> str | None:
    return next((remedy for pattern, remedy in _REMEDIES if pattern.search(last_words)), None)
