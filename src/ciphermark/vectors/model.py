"""A file's records as calls of docs/protocol.md, and how a library did on them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ciphermark.catalog import Algorithm


class Skip(Exception):
    """A sound record that the catalog has no algorithm for. Its text is the reason."""


@dataclass(frozen=True)
class Call:
    operation: str
    expected: bytes | None  # None if the library must reject the input.
    key: bytes = b""
    nonce: bytes = b""
    input: bytes = b""
    extra: bytes = b""  # Associated data, or a signature in the plain format.
    public: tuple[bytes, ...] = ()  # Key fields, which each adapter takes in its own encoding.
    private: tuple[bytes, ...] = ()
    compared: tuple[int, int | None] = (0, None)  # The start and end of the part of the output that the file gives.


@dataclass(frozen=True)
class Form:
    algorithm: Algorithm
    calls: tuple[Call, ...]


@dataclass(frozen=True)
class Vector:
    line: int
    forms: tuple[Form, ...]  # A library runs the first that it offers: a single-DES record is also one of 3DES.


@dataclass(frozen=True)
class VectorFile:
    path: Path
    vectors: tuple[Vector, ...]
    skips: Mapping[str, int]  # Records that no library is given, counted by reason.

    @property
    def records(self) -> int:
        return len(self.vectors) + sum(self.skips.values())

    @property
    def algorithms(self) -> list[str]:
        return list(dict.fromkeys(vector.forms[0].algorithm.id for vector in self.vectors))


@dataclass
class Tally:
    """Each record of one file is counted once."""

    label: str
    passed: int = 0
    failures: dict[int, str] = field(default_factory=dict)  # What went wrong, by the line where the record starts.
    skips: Counter[str] = field(default_factory=Counter)

    @property
    def failed(self) -> int:
        return len(self.failures)

    @property
    def skipped(self) -> int:
        return self.skips.total()
