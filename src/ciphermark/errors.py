"""Errors that a user can act on: one fact, and a hint at what to try."""

import difflib
from collections.abc import Iterable


class CiphermarkError(Exception):
    exit_status = 1

    def __init__(self, fact: str, hint: str = "") -> None:
        super().__init__(fact, hint)
        self.fact = fact
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.fact.rstrip('.')}. {self.hint}" if self.hint else self.fact


class InputError(CiphermarkError):
    """Bad usage, or a file that cannot be used."""

    exit_status = 2


def suggest(word: str, choices: Iterable[str]) -> str:
    """A hint that names the choices nearest to a mistyped word, or all of them when they are few."""
    known = list(choices)
    if near := difflib.get_close_matches(word.lower(), known, n=3, cutoff=0.6):
        return f"Did you mean {' or '.join(near)}?"
    return f"Choose from: {', '.join(known)}." if 0 < len(known) <= 24 else ""
