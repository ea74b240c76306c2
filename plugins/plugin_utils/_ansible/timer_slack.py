"""Keep Ansible's main process from spinning while a host waits for a fork.

It looks for a free one every 0.1 ms, and has no setting for that (StrategyBase._queue_task). With more hosts than
forks, this would be a third of the controller's CPU. Linux can lengthen a thread's sleeps, by its timer slack.
"""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

_SLACK = Path("/proc/self/timerslack_ns")
_LONG_NS = 25_000_000


@cache
def slacken_timers() -> None:
    """The workers get their usual slack back, since a load on this very machine would inherit it from them."""
    with suppress(OSError):  # this is not Linux
        usual = _SLACK.read_text()
        _SLACK.write_text(str(_LONG_NS))
        os.register_at_fork(after_in_child=lambda: _SLACK.write_text(usual))
