"""32-bit ARM under qemu-user, from the tree that `.ci/steps/arm.sh install` makes. It shows correctness, not speed."""

import os
import shlex
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

import ciphermark
from ciphermark.runners.launch import Launch

SYSROOT = Path(os.environ.get("CIPHERMARK_CI_TOOLS") or Path.home() / ".cache" / "ciphermark-ci") / "armhf"
COMPILER = "arm-linux-gnueabihf-gcc"
EMULATOR = ("qemu-arm", "-L", str(SYSROOT))


@dataclass(frozen=True)
class Board:
    result: Path
    runners: dict[str, Launch]


@pytest.fixture(scope="session")
def board(tmp_path_factory):
    """Runs `on_board.py` once, which also builds the probe and the native runner."""
    if not (SYSROOT.is_dir() and shutil.which(COMPILER) and shutil.which(EMULATOR[0])):
        give_up = pytest.fail if os.environ.get("CIPHERMARK_REQUIRE") == "all" else pytest.skip
        give_up("there is no 32-bit ARM system: run .ci/steps/arm.sh install")
    folder = tmp_path_factory.mktemp("board")
    python = folder / "python"
    python.write_text(f'#!/bin/sh\nexec {shlex.join([*EMULATOR, f"{SYSROOT}/usr/bin/python3"])} "$@"\n')
    python.chmod(0o755)
    source, usr = Path(ciphermark.__file__).parent, SYSROOT / "usr"
    flags = [f"-I{usr}/include", f"-I{usr}/include/arm-linux-gnueabihf", f"-L{usr}/lib/arm-linux-gnueabihf"]
    env = {
        "CC": COMPILER,
        "CFLAGS": shlex.join(flags),
        "CIPHERMARK_CACHE": str(folder),
        "OPENSSL_MODULES": f"{usr}/lib/arm-linux-gnueabihf/ossl-modules",
        "PYTHONPATH": str(source.parent),
    }
    script = Path(__file__).with_name("on_board.py")
    subprocess.run([python, script, folder / "r.jsonl", python, *EMULATOR], env=os.environ | env, check=True)
    runners = {
        "native": Launch((*EMULATOR, str(next(folder.glob("builds/openssl/build-*/runner"))))),
        "python": Launch((str(python), str(source / "runners/sources/python/main.py"), "hashlib")),
    }
    return Board(folder / "r.jsonl", runners)
