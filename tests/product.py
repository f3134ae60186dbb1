"""The installed command, run as a user runs it."""

import csv
import io
import os
import subprocess
import sys
import time
from pathlib import Path

PROGRAM = str(Path(sys.executable).with_name("ciphermark"))
QUICK = ("--budget", "0.3s")


def ciphermark(*arguments, status=0, env=None, **options):
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        capture_output=True,
        text=True,
        env={**os.environ, **(env or {})},
        check=False,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def csv_rows(*arguments, **options):
    return list(csv.DictReader(io.StringIO(ciphermark("report", *arguments, "--format", "csv", **options).stdout)))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
