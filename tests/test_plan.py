import pytest

from ciphermark.errors import InputError
from ciphermark.plan import check_size, make_plan, obstacle
from ciphermark.study.model import Measure, Message, Study

SCOPES = {"lib": ("steady", "rekey", "cold"), "cli": ("process",)}


def plan(*names, **options):
    return make_plan(Study("Test", (Measure(names, **options),)), SCOPES, ["lib", "cli"])


def work(*names, **options):
    return [(case.work.algorithm, case.work.operation, case.work.size) for case in plan(*names, **options).cases]


def test_each_kind_runs_its_everyday_operations_at_its_usual_sizes():
    assert work("md5", "ed25519", "x25519") == [
        ("md5", "hash", 64),
        ("md5", "hash", 16384),
        ("ed25519", "sign", 32),
        ("ed25519", "verify", 32),
        ("x25519", "derive", None),
    ]


def test_an_operation_applies_to_the_algorithms_that_have_it():
    assert work("md5", "ed25519", operations=("sign", "keygen"), sizes=(0,)) == [
        ("ed25519", "sign", 0),
        ("ed25519", "keygen", None),
    ]
    with pytest.raises(InputError, match="md5 has hash"):
        plan("md5", operations=("sign",))


def test_rsa_key_generation_is_planned_once_for_each_size_and_the_user_is_told():
    made = plan("rsa-2048-oaep", "rsa-2048-pss", "rsa-3072-pss", operations=("keygen",))
    assert [case.work.algorithm for case in made.cases] == ["rsa-2048-oaep", "rsa-3072-pss"]
    assert "measured once" in made.notes[0]


def test_scope_process_brings_the_command_and_its_bare_start_up():
    cases = plan("md5", scopes=("process",), sizes=(1,)).cases
    assert [(case.library, case.work.algorithm) for case in cases] == [("cli", "md5"), ("cli", "null")]
    assert plan("md5", libraries=("cli",), sizes=(1,)).cases == cases


def test_a_file_has_its_own_size():
    assert work("md5", message=Message("file", "a.pdf", 0, "00")) == [("md5", "hash", 0)]


def test_a_message_too_long_for_rsa_is_an_obstacle_unless_it_goes_block_by_block():
    plain, blockwise = (plan("rsa-2048-oaep", sizes=(191,), blockwise=flag).cases[0].work for flag in (False, True))
    assert (obstacle(plain), obstacle(blockwise)) == ("rsa-2048-oaep takes at most 190 B; try --blockwise", "")


def test_too_many_cases_are_refused_without_being_listed():
    huge = Measure(("md5",), sizes=tuple(range(10_000)), threads=tuple(range(1, 200)))
    with pytest.raises(InputError, match="1,990,000 cases"):
        check_size(Study("Huge", (huge,)), ready=1)
