"""Runs ciphermark as a user does."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from ciphermark.analysis.rows import Row
from ciphermark.results.reader import Result, read_result

PROGRAM = str(Path(sys.executable).with_name("ciphermark"))
HERE = Path(__file__).parent


def measure(*arguments: str) -> Result:
    """BENCH_KEEP names a folder in which to keep the result files."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(tempfile.mkdtemp(dir=os.environ.get("BENCH_KEEP", scratch))) / "result.jsonl"
        done = subprocess.run([PROGRAM, "run", *arguments, "-o", path], capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"ciphermark run {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
        return read_result(path)


def nanoseconds(row: Row) -> float:
    assert row.figure, row.reason
    return row.figure.ns


def compile_c(output: Path, *arguments: str | Path) -> Path:
    subprocess.run(["cc", "-O2", *arguments, "-o", output], check=True)
    return output
