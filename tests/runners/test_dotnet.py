"""What is particular to the .NET runner."""

from pathlib import Path

import pytest
from conformance.bench import HASHES, MACS, PADDED, Bench

from ciphermark.runners.client import Runner


@pytest.mark.parametrize("work", [*PADDED, *MACS, *HASHES], ids=lambda work: work.algorithm)
def test_openssl_is_loaded_before_the_clock_of_a_cold_call(ready_library, work):
    library = ready_library("dotnet")
    with Runner(library.launch) as runner:
        Bench(runner, library).job(work, setup="each")
        assert "libcrypto" in Path(f"/proc/{runner.channel.pid}/maps").read_text()
