"""Runners started with hardware AES turned off."""

import pytest
from conformance.bench import AEADS, PADDED, STREAMS, Bench, noise

from ciphermark.runners.build import Unavailable, prepare
from ciphermark.runners.client import Runner


def test_turning_acceleration_off_changes_no_output(library, bench):
    try:
        launch = prepare(library.spec, accel=False)
    except Unavailable as reason:
        pytest.skip(str(reason))
    assert launch.turned_off
    assert (launch.argv, launch.env) != (library.launch.argv, library.launch.env)
    works = [work for work in AEADS + PADDED + STREAMS if bench.offers(work.algorithm, work.op)]
    assert works
    with Runner(launch) as runner:
        for work in works:
            sealed = bench.call(work, noise(1000))
            runner.drop(all=1)
            slow = Bench(runner, library)
            assert (slow.call(work, noise(1000)), slow.call(work, sealed, "decrypt")) == (sealed, noise(1000))
