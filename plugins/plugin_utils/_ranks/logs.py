"""Whose error is its own, and whose is only the echo of another's."""

import re
from collections.abc import Mapping, Sequence

from .blame import Blame

# What a rank says when a peer has gone or is late, or when its launcher ends it.
_ECHO = re.compile(
    r"[Tt]imed? ?out|Connection (closed|reset|refused)|Broken pipe|remote process exited|ncclRemoteError"
    r"|communicator was aborted|SignalException|KeyboardInterrupt|ChildFailedError|killed by signal (1|2|15)$"
)
_OWN_TIMEOUT = re.compile(r"DataLoader timed out|launch timed out")
_SIGNAL = re.compile(r"killed by signal \d+|Fatal Python error: Aborted")


def is_echo(error: str) -> bool:
    return bool(_ECHO.search(error)) and not _OWN_TIMEOUT.search(error)


def crashed(errors: Mapping[int, Sequence[str]]) -> list[Blame]:
    """Watchdogs and launchers end ranks that only waited, so a signal after an echo is an echo too."""
    blames = []
    for rank, said in sorted(errors.items()):
        own = [each for each in said if not is_echo(each)]
        if any(map(is_echo, said)):
            own = [each for each in own if not _SIGNAL.fullmatch(each)]
        if own:
            blames.append(Blame(rank, "crashed", tuple(dict.fromkeys(own))))
    # A launcher's SIGKILL leaves the same trace as the kernel's, so it counts only where nothing better is known.
    telling = [each for each in blames if each.evidence != ("killed by signal 9",)]
    return telling or blames
