"""A program under an install prefix."""

import shutil

import pytest
from product import ciphermark, csv_rows


def test_the_openssl_command_of_a_prefix_is_the_one_that_is_timed(ready_library, tmp_path):
    ready_library("openssl-cli")
    program, log, result = tmp_path / "my prefix" / "bin" / "openssl", tmp_path / "commands", tmp_path / "r.jsonl"
    program.parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\necho "$1" >>"{log}"\nexec "{shutil.which("openssl")}" "$@"\n')
    program.chmod(0o755)
    work = ("sha-256", "--size", "64", "--scope", "process", "--budget", "2s")
    ciphermark("run", *work, "--lib", f"mine=openssl-cli@{program.parents[1]}", "-o", result)
    (row,) = [row for row in csv_rows(result) if row["algorithm"] == "sha-256"]
    assert (row["library"], row["status"]) == ("mine", "ok")
    assert log.read_text().split().count("dgst") >= int(row["calls"]) > 0


@pytest.mark.parametrize(("library", "lack"), [("openssl-cli", "bin/openssl"), ("openssl", "lib/libcrypto.so")])
def test_an_empty_prefix_is_refused_with_what_it_lacks(tmp_path, library, lack):
    assert lack in ciphermark("setup", f"{library}@{tmp_path}", status=1).stdout
