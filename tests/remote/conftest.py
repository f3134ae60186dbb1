"""A real sshd and a real Dask cluster, on 127.0.0.1 only, with files of their own."""

import contextlib
import importlib.util
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from product import PROGRAM, wait_until

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
SSH = shutil.which("ssh")
BOARDS = ("pi", "bone")


def lacking(what):
    (pytest.fail if os.environ.get("CIPHERMARK_REQUIRE") == "all" else pytest.skip)(f"{what} is not installed")


def reserve_port():
    """Bound, so that nobody else has it, and not listening."""
    reserved = socket.socket()
    reserved.bind(("127.0.0.1", 0))
    return reserved


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def end(process):
    process.kill()
    process.wait()


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def closed_port():
    with reserve_port() as reserved:
        yield reserved.getsockname()[1]


@pytest.fixture(scope="session")
def bare_python(tmp_path_factory):
    """A Python with no packages, ours included."""
    folder = tmp_path_factory.mktemp("bare")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return folder / "bin" / "python3"


class Server:
    """One sshd that stands in for several boards: each name has its own cache and lock."""

    def __init__(self, folder, python, closed_port):
        self.folder = folder
        for key in ("host", "user"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        with reserve_port() as reserved:
            port = reserved.getsockname()[1]
        (folder / "banner").write_text("Authorised users only\n")
        (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
        script(
            folder / "login",
            f"#!/bin/sh\nprintf 'Welcome\\ndone\\n[1, 2]\\n\\377 no end of line'\ncd \"$HOME\"\n"
            f'PATH={python.parent}:/usr/bin:/bin exec sh -c "$SSH_ORIGINAL_COMMAND"\n',
        )
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
            f"PidFile none\nUsePAM no\nStrictModes no\nPasswordAuthentication no\nPermitUserRC no\n"
            f"Banner {folder}/banner\nAcceptEnv CIPHERMARK_*\nSetEnv HOME={folder}\nForceCommand {folder}/login\n"
        )
        (folder / "ssh_config").write_text(
            "".join(
                f"Host {name}\n SetEnv CIPHERMARK_CACHE={folder / name} CIPHERMARK_LOCK={folder / name}.lock\n"
                for name in BOARDS
            )
            + f"Host unplugged\n Port {closed_port}\nHost stranger\n UserKnownHostsFile /dev/null\n"
            f"Host *\n HostName 127.0.0.1\n Port {port}\n IdentityFile {folder}/user\n IdentitiesOnly yes\n"
            f" IdentityAgent none\n UserKnownHostsFile {folder}/known\n GlobalKnownHostsFile /dev/null\n"
        )
        script(folder / "bin" / "ssh", f'#!/bin/bash\nexec {SSH} -F "${{TEST_SSH_CONFIG:-{folder}/ssh_config}}" "$@"\n')
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)  # Without it, sshd refuses to start as root.
        log = folder / "sshd.log"
        self.process = subprocess.Popen([SSHD, "-D", "-f", folder / "sshd_config", "-E", log])
        wait_until(lambda: self.process.poll() is not None or (log.exists() and "listening" in log.read_text()))
        assert self.process.poll() is None, log.read_text()

    def agent(self, board):
        """The engine's process on a board, or None."""
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if any(word.startswith(f"{self.folder / board}/engines") for word in process.cmdline()[4:5]):
                    return process
        return None


@pytest.fixture(scope="session")
def server(tmp_path_factory, bare_python, closed_port):
    if not (SSHD and SSH):
        lacking("OpenSSH's server or client")
    started = Server(tmp_path_factory.mktemp("sshd"), bare_python, closed_port)
    yield started
    end(started.process)


@pytest.fixture
def sshd(server, monkeypatch):
    monkeypatch.setenv("PATH", f"{server.folder / 'bin'}:{os.environ['PATH']}")
    return server


@pytest.fixture
def stand_in_ssh(tmp_path, monkeypatch):
    """Puts a shell script in the place of ssh. Its third argument is the host, and its fourth the command."""
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setenv("CIPHERMARK_CACHE", str(tmp_path / "cache"))
    return lambda text: script(tmp_path / "bin" / "ssh", f"#!/bin/sh\n{text}\n")


class Run:
    """`ciphermark run` in the background, in a process group of its own as at a terminal."""

    def __init__(self, *arguments):
        self.path, self.log = Path("r.jsonl"), Path("run.log")
        with self.log.open("w") as log:
            command = [PROGRAM, "run", *map(str, arguments), "-o", self.path]
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores Ctrl-C.
            )

    def records(self, kind, host=None):
        lines = self.path.read_text().split("\n")[:-1] if self.path.exists() else []
        return [each for each in map(json.loads, lines) if each["type"] == kind and host in (None, each.get("host"))]

    def wait_for(self, condition):
        wait_until(lambda: condition() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def finish(self, status):
        """Its standard error, unwrapped."""
        assert self.process.wait(120) == status, self.log.read_text()
        assert "Traceback" not in self.log.read_text()
        return " ".join(self.log.read_text().split())

    def ssh_to(self, host):
        return next(child for child in psutil.Process(self.process.pid).children() if host in child.cmdline())


@pytest.fixture
def start():
    with contextlib.ExitStack() as stack:

        def begin(*arguments):
            run = Run(*arguments)
            stack.callback(end, run.process)
            return run

        yield begin


@pytest.fixture
def all_end():
    def is_gone(process):
        try:
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda processes: wait_until(lambda: all(map(is_gone, processes)), 30)


# A worker in which ciphermark cannot be imported, as on a machine that has only Dask.
_DASK = """
import asyncio, sys, distributed
sys.modules["ciphermark"] = None
async def main(address=None):
    quiet = dict(host="127.0.0.1", dashboard=False, dashboard_address="127.0.0.1:0")
    node = distributed.Worker(address, nthreads=2, **quiet) if address else distributed.Scheduler(port=0, **quiet)
    async with node:
        print(node.address, flush=True)
        await node.finished()
asyncio.run(main(*sys.argv[1:]))
"""


class Fleet:
    def __init__(self, folder, cache):
        self.folder, self.cache, self.processes = folder, cache, []
        self.scheduler, self.address = self._start()

    def add_worker(self, machine, board="Stand-in"):
        """Workers with one `machine` share its lock. Machines with one `board` are of one kind."""
        model = self.folder / board / "firmware/devicetree/base/model"
        model.parent.mkdir(parents=True, exist_ok=True)
        model.write_text(board)
        names = {"HOST": machine, "LOCK": f"{self.folder / machine}.lock", "SYSFS": str(self.folder / board)}
        return self._start(self.address, **{f"CIPHERMARK_{name}": value for name, value in names.items()})[0]

    def _start(self, *arguments, **variables):
        variables |= {"CIPHERMARK_CACHE": str(self.cache), "DASK_TEMPORARY_DIRECTORY": str(self.folder)}
        with (self.folder / "dask.log").open("a") as log:
            command = [sys.executable, "-c", _DASK, *arguments]
            process = subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.PIPE, stderr=log)
        self.processes.append(process)
        with process.stdout:
            address = process.stdout.readline().decode().strip()
        assert address.startswith("tcp://127.0.0.1:"), (self.folder / "dask.log").read_text()
        return process, address


@pytest.fixture
def fleet(tmp_path, tmp_path_factory):
    if not importlib.util.find_spec("distributed"):
        lacking("Dask")
    started = Fleet(tmp_path, tmp_path_factory.getbasetemp() / "fleet-cache")
    yield started
    for process in started.processes:
        end(process)
