import csv
import io
import json

import pytest
from click.testing import CliRunner
from studies import MEASURE, described, study_of
from synthetic import case, write_result

from ciphermark.cli import main

STUDY = study_of(
    MEASURE
    + """
    [[claim]]
    id = "speed.1"
    text = "=DES <b>wins</b>"
    faster = "des-cbc"
    than = "aes-128-cbc"
    """
)
TRUTHS = [case("aes-128-cbc", 1000, size=64, noise=0), case("des-cbc", 4000, size=64, noise=0)]


def report(tmp_path, *options, **changes):
    path = write_result(tmp_path / "r.jsonl", TRUTHS, **described(STUDY) | changes)
    return CliRunner().invoke(main, ["report", str(path), *options])


def test_csv_has_a_row_for_each_claim_with_its_ratio(tmp_path):
    (row,) = csv.DictReader(io.StringIO(report(tmp_path, "--claims", "--format", "csv").stdout))
    assert (row["claim"], row["verdict"], row["text"]) == ("speed.1", "refuted", "'=DES <b>wins</b>")
    assert float(row["ratio_low"]) < float(row["ratio"]) == pytest.approx(0.25)
    assert row["detail"] == (
        "Measured: des-cbc takes 4.00× (3.98-4.02) the time of aes-128-cbc [openssl, encrypt, 64 B]."
    )


@pytest.mark.parametrize("options", [(), ("--claims",), ("--algorithm", "des-cbc")])
def test_json_has_the_verdicts_whatever_else_it_shows(tmp_path, options):
    (claim,) = json.loads(report(tmp_path, "--format", "json", *options).stdout)["claims"]
    assert (claim["claim"], claim["verdict"]) == ("speed.1", "refuted")


@pytest.mark.parametrize("name", ["table", "markdown", "latex", "html"])
def test_every_format_for_people_shows_the_verdict(tmp_path, name):
    text = report(tmp_path, "--claims", "--format", name).stdout
    assert "Claims: 1 refuted" in text
    assert "speed.1" in text
    assert ("<b>wins" in text) == (name == "table")


def test_a_result_without_claims_says_so(tmp_path):
    assert "hold no claims" in report(tmp_path, "--claims", claims=()).stderr


@pytest.mark.parametrize(
    "changes",
    [
        {"claims": ({},)},
        {"claims": (STUDY.claims[0] | {"tiers": [[]]},)},
        {"claims": (STUDY.claims[0] | {"tolerance": -1},)},
        {"claims": (STUDY.claims[0] | {"where": {"size": "big"}},)},
        {"claims": (STUDY.claims[0] | {"where": {"colour": ["red"]}},)},
        {"published": ({"source": "s", "machine": "m", "quantity": "time", "figures": [{"case": {}, "ns": 0}]},)},
        {"tables": ({"title": "t", "rows": ["colour"], "values": ["time"], "mean": False},)},
    ],
)
def test_damage_to_the_stored_study_is_a_clear_error(tmp_path, changes):
    done = report(tmp_path, **changes)
    assert done.exit_code == 2
    assert "In r.jsonl, the study's" in done.stderr
