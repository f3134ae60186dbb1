"""Runs the command line on synthetic results."""

import csv
import io
import os
from pathlib import Path

from click.testing import CliRunner

from ciphermark.cli import main

GOLDEN = Path(__file__).parent / "golden"


def ciphermark(*words, status=0):
    done = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def csv_rows(*words):
    return list(csv.DictReader(io.StringIO(ciphermark(*words, "--format", "csv").stdout)))


def flowing(text):
    """With line breaks and padding taken out."""
    return " ".join(text.split())


def assert_golden(name, text):
    """CIPHERMARK_UPDATE_GOLDEN=1 rewrites the files."""
    if os.environ.get("CIPHERMARK_UPDATE_GOLDEN"):
        (GOLDEN / name).write_text(text, encoding="utf-8")
    assert text == (GOLDEN / name).read_text(encoding="utf-8")
