"""Time and memory of a report on made-up results: a fleet's, and ones ten times as large as another."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from bench.product import HERE, PROGRAM
from bench.scores import Score, at_most
from ciphermark import catalog

LIBRARIES = ("openssl", "cryptography", "pycryptodome", "go")


def run() -> Iterator[Score]:
    # Another process makes the files: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as maker:

        def made(name: str, cases: int, samples: int) -> Path:
            return maker.submit(_write, Path(scratch, f"{name}.jsonl"), cases, samples).result()

        fleet = [made(f"host-{number}", 200, 6) for number in range(100)]
        for form in ("table", "csv", "html"):
            seconds, peak = _cost("report", *fleet, "--format", form)
            yield at_most(f"100 hosts of 200 cases as {form}: time", seconds, 30, "{:.1f} s")
            yield at_most(f"100 hosts of 200 cases as {form}: memory", peak / 1e6, 1000, "{:.0f} MB")

        base = _cost("report", made("base", 2000, 6))
        yield from _growth("Reporting 20,000 cases against 2,000", _cost("report", made("cases", 20_000, 6)), base)
        yield from _growth("Reporting 360 samples a case against 36", _cost("report", made("samples", 2000, 60)), base)
        small, large = (
            _cost(
                "run",
                "hash",
                "--lib",
                "openssl",
                "--size",
                ",".join(f"{n}B" for n in range(sizes)),
                "-o",
                f"{scratch}/{sizes}",
            )
            for sizes in (8, 80)
        )
        yield from _growth("Running ten times the cases, with the default budget", large, small)


def _growth(what: str, large: Sequence[float], small: Sequence[float]) -> Iterator[Score]:
    for cost, more, less in zip(("time", "memory"), large, small, strict=True):
        yield at_most(f"{what}: {cost}", more / less, 12, "{:.1f}×")


def _write(path: Path, cases: int, samples: int) -> Path:
    sys.path.append(str(HERE.parent / "tests"))
    import synthetic

    algorithms = [each.id for each in catalog.select(["aead"])][:10]
    truths = [
        synthetic.case(
            name,
            (200 + size) * (1 + 0.2 * rank) * (1 + lag),
            library=library,
            size=size,
            host=path.stem,
            samples=samples,
        )
        for size in range(64, 64 * (1 + cases // 40), 64)
        for rank, name in enumerate(algorithms)
        for lag, library in enumerate(LIBRARIES)
    ]
    synthetic.write_result(path, truths)
    return path


def _cost(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak bytes."""
    began = time.perf_counter()
    child = subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"ciphermark {arguments[0]} failed with wait status {status}")
    return time.perf_counter() - began, usage.ru_maxrss * 1024
