import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ciphermark.errors import InputError
from ciphermark.units import MAX_SIZE, format_size, parse_duration, parse_percent, parse_size, parse_sizes

seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        (1400, 1400),
        ("1400", 1400),
        ("0", 0),
        ("64B", 64),
        (" 64 bytes\r\n", 64),
        ("1 KiB", 1024),
        ("1\N{NO-BREAK SPACE}KiB", 1024),
        ("1kb", 1000),
        ("1.1kB", 1100),
        ("10MB", 10_000_000),
        ("1.5MiB", 1_572_864),
        ("1GiB", MAX_SIZE),
    ],
)
def test_sizes_are_read_as_people_type_them(text, size):
    assert parse_size(text) == size


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1k", "1kB for the first or 1KiB"),
        ("16M", "16MB for the first or 16MiB"),
        ("1,400", "comma"),
        ("1.000", "thousands or decimals"),
        ("1.000B", "thousands or decimals"),
        ("1.5", "whole number of bytes"),
        ("1Mbit", "in bits"),
        ("-1", "negative"),
        (-1, "negative"),
        ("2GiB", "limit of 1 GiB"),
        (MAX_SIZE + 1, "limit of 1 GiB"),
        ("3 parsecs", "unknown unit"),
        ("", "not a size"),
        ("9" * 5000, "not a size"),
        (True, "not a size"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_size_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_size(text)


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("64,1400,16KiB", [64, 1400, 16384]),
        ("64,256", [64, 256]),
        ("0,100", [0, 100]),
        ("1,10,100,1000", [1, 10, 100, 1000]),
        ("8,256", [8, 256]),
        ("1B,400", [1, 400]),
        ("1, 400", [1, 400]),
        ("64, 1 KiB, 64,", [64, 1024]),
    ],
)
def test_commas_separate_sizes(text, sizes):
    assert parse_sizes(text) == sizes


@pytest.mark.parametrize("text", ["1,000", "1,024", "1,400", "64,1,500", "16,384", "65,536", "1,048,576", "1,5MB"])
def test_a_comma_inside_one_number_is_not_taken_for_two_sizes(text):
    with pytest.raises(InputError, match="comma"):
        parse_sizes(text)


def test_a_list_without_sizes_is_refused():
    with pytest.raises(InputError, match="No size"):
        parse_sizes(" , ")


@pytest.mark.parametrize(
    ("text", "seconds"), [("10s", 10), ("500ms", 0.5), ("2m", 120), ("1.5 min", 90), ("10", 10), ("1H", 3600)]
)
def test_durations_are_read_as_seconds(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize("text", ["0", "0s", "-1s", "inf", "nan", "1e999", "5 weeks", "1,5s", ""])
def test_a_duration_must_be_positive_and_finite(text):
    with pytest.raises(InputError):
        parse_duration(text)


@pytest.mark.parametrize(("text", "fraction"), [("5%", 0.05), ("2.5 %", 0.025), ("0.5%", 0.005), ("5", 0.05), ("0", 0)])
def test_percentages_are_read_as_fractions(text, fraction):
    assert parse_percent(text) == fraction


@pytest.mark.parametrize("text", ["0.05", "-5%", "5s", "nan%", "five"])
def test_an_unclear_percentage_is_refused(text):
    with pytest.raises(InputError):
        parse_percent(text)


@pytest.mark.parametrize(
    ("size", "text"), [(0, "0 B"), (1400, "1400 B"), (16384, "16 KiB"), (10**6, "1 MB"), (100_000, "100 kB")]
)
def test_sizes_are_written_in_their_largest_exact_unit(size, text):
    assert format_size(size) == text


@seeded
@given(st.integers(0, 1024), st.sampled_from([1, 1000, 1024, 1000**2, 1024**2]))
def test_a_written_size_reads_back_exactly(count, unit):
    assert parse_size(format_size(count * unit)) == count * unit


@seeded
@given(st.text() | st.text("0123456789.,-+ kKmMgGiIbBs%"))
def test_any_text_gives_a_value_in_range_or_an_input_error(text):
    in_range = {
        parse_size: lambda size: 0 <= size <= MAX_SIZE,
        parse_sizes: lambda sizes: min(sizes) >= 0 and max(sizes) <= MAX_SIZE,
        parse_duration: lambda seconds: 0 < seconds < float("inf"),
        parse_percent: lambda fraction: 0 <= fraction < float("inf"),
    }
    for parse, is_in_range in in_range.items():
        try:
            assert is_in_range(parse(text))
        except InputError as error:
            assert error.hint
