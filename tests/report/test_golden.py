"""Whole outputs from stored synthetic results. `pi` is a slow board, and `after` has a slower ChaCha20-Poly1305."""

import pytest
from report.commands import GOLDEN, assert_golden, ciphermark

BEFORE, AFTER, PI = (GOLDEN / f"{name}.jsonl" for name in ("before", "after", "pi"))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("report.txt", ["report", BEFORE]),
        ("details.txt", ["report", BEFORE, "--details", "--size", "16KiB", "--kind", "aead,cipher"]),
        ("report.md", ["report", BEFORE, "--kind", "hash", "--format", "markdown"]),
        ("pivot.tex", ["report", BEFORE, "--kind", "aead", "--columns", "size", "--format", "latex"]),
        ("hosts.txt", ["report", BEFORE, PI, "--kind", "aead", "--size", "16KiB", "--threads", "1"]),
        ("compare.txt", ["compare", BEFORE, AFTER, "--kind", "aead"]),
        ("recommend.txt", ["recommend", "aead", "--size", "64", "--nist-approved", "--from", BEFORE]),
    ],
)
def test_the_output_is_as_stored(name, words):
    assert_golden(name, ciphermark(*words).stdout)
