"""Other tools' seconds for one 16 KiB message: of AES-128-GCM, and of SHA-256."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

SIZE = 16384


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def openssl_speed() -> list[float]:
    common = ("openssl", "speed", "-mr", "-seconds", "1", "-bytes", str(SIZE), "-evp")
    texts = (_output(*common, name) for name in ("aes-128-gcm", "sha256"))
    return [SIZE / float(re.findall(r"^\+F:.*:([\d.]+)$", text, re.MULTILINE)[0]) for text in texts]


def botan_speed() -> list[float]:
    common = ("botan", "speed", "--msec=500", f"--buf-size={SIZE}", "--format=json")
    tables = (json.loads(_output(*common, name)) for name in ("AES-128/GCM", "SHA-256"))
    return [SIZE / next(row["bps"] for row in table if row["op"] in ("encrypt", "hash")) for table in tables]


def pyperf_timeit() -> list[float]:
    import pyperf

    setup = (
        "import hashlib; from cryptography.hazmat.primitives.ciphers.aead import AESGCM; "
        f"key, nonce, message = AESGCM(bytes(16)), bytes(12), bytes({SIZE})"
    )
    # Five processes in place of its twenty, which gives it about the time that the others get.
    common = (sys.executable, "-m", "pyperf", "timeit", "--processes=5", "--min-time=0.03", "--setup", setup)
    means = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, statement in enumerate(("key.encrypt(nonce, message, None)", "hashlib.sha256(message).digest()")):
            _output(*common, "--output", path := str(Path(scratch, f"{number}.json")), statement)
            means.append(pyperf.Benchmark.load(path).mean())
    return means


def installed() -> dict[str, Callable[[], list[float]]]:
    tools = {"openssl speed": openssl_speed, "botan speed": botan_speed}
    return {name: tool for name, tool in tools.items() if shutil.which(name.split()[0])} | {"pyperf": pyperf_timeit}
