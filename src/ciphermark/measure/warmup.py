"""Gives a just-in-time compiler the calls that it needs, on small messages, so that order does not change a figure."""

import contextlib
from collections.abc import Callable

from ciphermark.catalog import Kind
from ciphermark.measure.rig import Rig
from ciphermark.measure.roster import Contestant
from ciphermark.measure.step import Step, load
from ciphermark.measure.workload import Workload
from ciphermark.runners.client import Refusal, Runner

SMALL_BYTES = 256  # Long enough to reach a mode's bulk loop.


def small_step(workload: Workload, contestant: Contestant) -> Step | None:
    """The same code paths on a small message. A public-key operation has none: its own job warms it."""
    work = workload.work
    if work.size is None or workload.algorithm.kind not in (Kind.CIPHER, Kind.AEAD, Kind.HASH, Kind.MAC):
        return None
    operation = "roundtrip" if work.operation == "decrypt" else work.operation
    small = workload.resized(min(work.size, SMALL_BYTES)).changed(operation=operation)
    return small.step(contestant.hello.algorithms) if contestant.offers(small.work) else None


def repeat(rig: Rig, run: Callable[[int], int], calls: int, seconds: float) -> None:
    """`run` makes so many calls, and returns their nanoseconds."""
    deadline = rig.now_ns() + seconds * 1e9
    batch = 1
    while calls > 0 and (left := deadline - rig.now_ns()) > 0:
        ns = run(batch)
        calls -= batch
        batch = max(1, min(2 * batch, 1000, int(left * batch / max(ns, 1) / 2)))


def warm_up(rig: Rig, runner: Runner, contestant: Contestant, workload: Workload, seconds: float) -> None:
    """The runner must hold no other job."""
    if contestant.launch.warmup_calls and (step := small_step(workload, contestant)):
        with contextlib.suppress(Refusal):  # The timed job will meet the same trouble, and take the blame.
            load(runner, "warm", step)
            repeat(rig, lambda n: runner.run("warm", n).wall_ns, contestant.launch.warmup_calls, seconds)
        runner.drop(all=1)
