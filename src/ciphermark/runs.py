"""A whole run: its header, its hosts, and the result that their records make."""

import datetime
import secrets
import socket
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ciphermark import __version__
from ciphermark.analysis import advice
from ciphermark.analysis.rows import make_rows
from ciphermark.errors import InputError
from ciphermark.measure import engine
from ciphermark.measure.request import Earlier, Emit, Event, Forecast, Progress, Request
from ciphermark.results.reader import HostResult, Result
from ciphermark.results.records import FORMAT_VERSION, Header, Record
from ciphermark.runners.spec import LibrarySpec
from ciphermark.study.case import WORKLOAD_VERSIONS
from ciphermark.study.model import Study

Watch = Callable[[Progress | Forecast], None]


@dataclass(frozen=True)
class Order:
    """A study, and what only the command line can say about running it."""

    study: Study
    libraries: Sequence[LibrarySpec] = ()
    files: Mapping[str, str] = field(default_factory=dict)  # Paths of the input files, by SHA-256.
    cpu: int | None = None
    goal: Literal["measure", "verify", "forecast"] = "measure"


def local_host() -> str:
    return socket.gethostname() or "localhost"


def new_header(study: Study, command: Sequence[str] = (), hosts: Sequence[str] = (), seed: int | None = None) -> Header:
    created = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    seed = secrets.randbits(32) if seed is None else seed
    return Header(FORMAT_VERSION, __version__, created, tuple(command), seed, study, WORKLOAD_VERSIONS, tuple(hosts))


def check_resumable(result: Result, study: Study, hosts: Sequence[str]) -> None:
    header, hint = result.header, "Repeat the first command with --resume, or start a new result file."
    if replace(header.study, budget=study.budget) != study:
        raise InputError(f"{result.name} was begun with another study or other flags", hint)
    if any(WORKLOAD_VERSIONS.get(name) != version for name, version in header.workloads.items()):
        raise InputError(f"{result.name} was begun by ciphermark {header.ciphermark}, which timed other work", hint)
    if header.hosts and set(hosts) != set(header.hosts):
        raise InputError(f"{result.name} was begun on {', '.join(header.hosts)}, not on {', '.join(hosts)}", hint)


def request_for(order: Order, result: Result, host: str) -> Request:
    """What is left for a host to do, given what the result already holds."""
    done = result.hosts.get(host)
    earlier = _earlier(done) if done and done.machine else None
    return Request(
        host, order.study, result.header.seed, tuple(order.libraries), order.files, order.cpu, order.goal, None, earlier
    )


def sorter(keep: Callable[[Record], None], watch: Watch) -> Emit:
    """Sends records one way, and news for the user the other."""

    def emit(event: Event) -> None:
        if isinstance(event, Progress | Forecast):
            watch(event)
        else:
            keep(event)

    return emit


def measure_here(order: Order, result: Result, keep: Callable[[Record], None], watch: Watch) -> None:
    """`keep` must add each record to `result`."""
    host = local_host()
    if host not in result.hosts or not result.hosts[host].complete:
        engine.measure(request_for(order, result, host), sorter(keep, watch))


def store_advice(result: Result, keep: Callable[[Record], None]) -> None:
    """Writes down the warnings that the figures give, for programs that read the file themselves."""
    rows = make_rows(result)
    for host in [host for host in result.hosts.values() if host.complete]:
        for notice in advice.from_figures(host, [row for row in rows if row.host == host.name]):
            if notice not in host.notices:
                keep(notice)


def exit_status(result: Result) -> int:
    """1 for a wrong answer, a crash, a lost host or nothing measurable."""
    statuses = {outcome.status for host in result.hosts.values() for outcome in host.outcomes.values()}
    whole = all(host.complete for host in result.hosts.values())
    return 0 if whole and "ok" in statuses and "failed" not in statuses else 1


def _earlier(host: HostResult) -> Earlier:
    return Earlier(
        host.machine,
        tuple(host.libraries.values()),
        tuple(host.outcomes),
        {key: len({(each.sitting, each.process) for each in batches}) for key, batches in host.samples.items()},
        sum(sum(batch.ns) for batches in host.samples.values() for batch in batches) / 1e9,
    )
