import pytest
from conformance.bench import Bench

from ciphermark.runners.client import Runner, RunnerDied


@pytest.fixture(scope="module")
def started(library):
    """The runners of one library. Tests share the last one, since some runtimes are slow to start."""
    runners = [Runner(library.launch)]
    yield runners
    for runner in runners:
        runner.channel.close()


@pytest.fixture
def runner(library, started):
    try:
        started[-1].drop(all=1)
    except RunnerDied:
        started.append(Runner(library.launch))
    return started[-1]


@pytest.fixture
def bench(runner, library):
    return Bench(runner, library)
