"""Compare a snapshot with a cursor, and move the cursor past it."""

import hashlib
import json

from .._measurements.codec import to_json
from .._measurements.cursor import Cursor
from .._measurements.volatile import without_volatile
from .snapshot import SOURCES, Snapshot


def moved_past(cursor: Cursor, snapshot: Snapshot) -> Cursor:
    """Return the cursor that has also seen this snapshot."""
    boot_id, log = snapshot.system.boot_id, snapshot.kernel_log
    return Cursor(boot_id, log.last_s if log else cursor.log_s_in(boot_id), fingerprint_of(snapshot))


def is_outdated(cursor: Cursor, snapshot: Snapshot) -> bool:
    """Return whether a snapshot taken from this cursor has anything new. With no fingerprint, nothing counts."""
    has_new_events = bool(snapshot.kernel_log and snapshot.kernel_log.events)
    return cursor.fingerprint is not None and (has_new_events or fingerprint_of(snapshot) != cursor.fingerprint)


def fingerprint_of(snapshot: Snapshot) -> str:
    """Return a digest of the snapshot, without its volatile readings and the sources that loads do not read."""
    stable = without_volatile(snapshot)
    left_out = {name for name, source in SOURCES.items() if source.around_loads is not True}
    stable["unread"] = {name: reason for name, reason in snapshot.unread.items() if name not in left_out}
    compared = {name: value for name, value in stable.items() if name not in left_out}
    return hashlib.sha256(json.dumps(compared, sort_keys=True, default=to_json).encode()).hexdigest()[:16]
