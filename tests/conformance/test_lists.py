"""`put`, `get` and `drop`."""

import pytest
from conformance.bench import ANY, noise

from ciphermark.runners.client import RunnerError


def items(runner, name, count):
    with pytest.raises(RunnerError):
        runner.get(list=name, index=count)
    return [runner.get(list=name, index=index) for index in range(count)]


def test_put_appends_items_of_any_length_and_any_bytes(runner):
    sent = [bytes(range(256)), b"", b"\r\n\n", noise(200_000)]
    for item in sent:
        runner.put("a", item)
    assert items(runner, "a", 4) == sent


def test_count_cuts_the_bytes_into_equal_items(runner):
    runner.put("a", b"first")
    runner.put("a", b"aabbcc", count=3)
    runner.put("a", b"", count=2)
    assert items(runner, "a", 6) == [b"first", b"aa", b"bb", b"cc", b"", b""]


def test_bytes_that_do_not_cut_evenly_are_an_error(runner):
    with pytest.raises(RunnerError):
        runner.put("a", b"aabbc", count=3)


@pytest.mark.parametrize("size", [0, 2, 3, 8, 1_100_000])
def test_size_repeats_the_bytes_and_cuts_them_off(runner, size):
    runner.put("a", b"abc", size=size)
    assert items(runner, "a", 1) == [(b"abc" * size)[:size]]


def test_no_bytes_fill_a_size_of_zero_and_no_other(runner):
    runner.put("a", b"", size=0)
    with pytest.raises(RunnerError):
        runner.put("a", b"", size=1)
    assert items(runner, "a", 1) == [b""]


@pytest.mark.parametrize(
    ("window", "expected"),
    [
        ({}, b"0123456789"),
        ({"offset": 7}, b"789"),
        ({"length": 2}, b"01"),
        ({"length": 0}, b""),
        ({"offset": 3, "length": 4}, b"3456"),
        ({"offset": 8, "length": 5}, b"89"),
        ({"offset": 10}, b""),
        ({"offset": 11, "length": 1}, b""),
        ({"offset": 2**32 + 1}, b""),
        ({"offset": 1, "length": 2**32 + 1}, b"123456789"),
    ],
)
def test_get_gives_a_window_and_the_whole_size(runner, window, expected):
    runner.put("a", b"0123456789")
    reply = runner.request("get", {"list": "a", "index": 0, **window})
    assert (reply.fields["size"], reply.payload) == ("10", expected)


def test_get_gives_a_window_of_a_jobs_last_output(bench):
    job = bench.job(bench.choose(ANY), inputs=[noise(40)])
    whole = bench.output(job)
    reply = bench.runner.request("get", {"job": job, "offset": 3, "length": 5})
    assert (int(reply.fields["size"]), reply.payload) == (len(whole), whole[3:8])


def test_a_job_that_has_not_run_has_an_empty_output(bench):
    reply = bench.runner.request("get", {"job": bench.job(bench.choose(ANY), inputs=[noise(40)])})
    assert (reply.fields["size"], reply.payload) == ("0", b"")


def test_lists_and_jobs_have_long_names_in_separate_name_spaces(runner):
    name, other = "n" * 63 + "1", "n" * 63 + "2"
    runner.put(name, b"one")
    runner.put(other, b"two")
    runner.open(name, "null", "null", setup="each")
    runner.drop(job=name)
    assert (runner.get(list=name, index=0), runner.get(list=other, index=0)) == (b"one", b"two")


def test_drop_frees_one_name_for_a_fresh_start(runner):
    runner.put("a", b"old")
    runner.put("b", b"stays")
    runner.open("j", "null", "null", setup="each")
    runner.run("j", 3)
    runner.drop(list="a")
    runner.drop(job="j")
    runner.put("a", b"new")
    runner.open("j", "null", "null", setup="each")
    assert (items(runner, "a", 1), items(runner, "b", 1)) == ([b"new"], [b"stays"])
    assert runner.run("j").counts == (1,)


def test_drop_all_frees_every_list_and_job(runner):
    runner.put("a", b"item")
    runner.open("j", "null", "null", setup="each")
    runner.drop(all=1)
    with pytest.raises(RunnerError):
        runner.get(list="a", index=0)
    with pytest.raises(RunnerError):
        runner.run("j")


def test_hundreds_of_lists_and_jobs_can_be_open(runner):
    for number in range(300):
        runner.put(f"l{number}", b"%d" % number)
        runner.open(f"j{number}", "null", "null", setup="each")
    assert [runner.get(list=f"l{number}", index=0) for number in (0, 150, 299)] == [b"0", b"150", b"299"]
    assert runner.run("j0").counts == (1,)
