"""A case: one library doing one stated piece of work."""

import hashlib
from dataclasses import astuple, dataclass, replace
from functools import cached_property, lru_cache

from ciphermark.study.model import RANDOM, Accel, Message, Scope
from ciphermark.units import format_size

# Raise an operation's number when what it times changes: `compare` refuses unlike workloads.
WORKLOAD_VERSIONS = {
    "encrypt": 1,
    "decrypt": 1,
    "roundtrip": 1,
    "hash": 1,
    "mac": 1,
    "keygen": 1,
    "paramgen": 1,
    "export": 1,
    "sign": 1,
    "verify": 1,
    "derive": 1,
    "encapsulate": 1,
    "decapsulate": 1,
    "null": 1,
}


@dataclass(frozen=True)
class Work:
    """All that decides the bytes going in and coming out. Libraries given the same work must agree."""

    algorithm: str
    operation: str
    size: int | None = None  # None for an operation that takes no message.
    scope: Scope = "steady"
    message: Message = RANDOM
    keys: int = 0  # The most that `rekey` rotates; 0 in the other scopes.
    aad: int = 0
    blockwise: bool = False
    password: bool = False

    def like(self, *, sized: bool = True) -> "Work":
        """Equal for work that may be compared between algorithms."""
        return _like(self, sized)

    @cached_property
    def variant(self) -> str:
        """What sets this work apart from the plainest of its kind, in words."""
        traits = [
            str(self.message),
            f"{self.keys} keys" if self.keys else "",
            f"{format_size(self.aad)} associated data" if self.aad else "",
            "block by block" if self.blockwise else "",
            "password" if self.password else "",
        ]
        return ", ".join(filter(None, traits))


@lru_cache(maxsize=4096)  # Every host of a fleet asks about the same work.
def _like(work: Work, sized: bool) -> Work:
    return replace(work, algorithm="", blockwise=False, size=work.size if sized else None)


@dataclass(frozen=True)
class Case:
    library: str  # Its label.
    work: Work
    threads: int = 1
    accel: Accel = "on"

    @cached_property
    def id(self) -> str:
        """The same on every host, so that a run can be resumed or shared out."""
        return hashlib.blake2b(ascii(astuple(self)).encode(), digest_size=8).hexdigest()

    def __str__(self) -> str:
        work = self.work
        traits = [
            f"{self.library} {work.algorithm} {work.operation}",
            "" if work.size is None else format_size(work.size),
            "" if work.scope == "steady" else work.scope,
            "" if self.threads == 1 else f"{self.threads} threads",
            "" if self.accel == "on" else "accel off",
        ]
        return ", ".join(filter(None, traits))
