"""What the controller has already judged of a host, so that each change and each kernel line is judged once."""

from dataclasses import dataclass
from typing import Optional


@dataclass(frozen=True)
class Cursor:
    boot_id: Optional[str] = None
    log_s: Optional[float] = None  # `last_s` of the latest kernel log of that boot
    fingerprint: Optional[str] = None  # of the latest snapshot

    def log_s_in(self, boot_id: Optional[str]) -> Optional[float]:
        """Return how far the kernel log of this boot has been seen, or None after a reboot."""
        return self.log_s if boot_id == self.boot_id else None
