"""Titles, labels, hosts, reasons and file names stay text in every format."""

import json
import shutil
import string
import subprocess

import pytest
from markdown_it import MarkdownIt
from report.commands import ciphermark, csv_rows
from synthetic import case, over_sizes, showcase, write_result

from ciphermark.study.model import Message

CONTROLS = "a\x1b[2J\x07\r\nb\x9b\u202e\udc80"
ODD = [
    string.punctuation,
    "µ × é ß Ł ħ 暗号 Ж 😀 e\u0301 ﬁ",
    r"\end{longtable}\input{x}",
    "[1em] *a* --b <<c>> !` ^^5c",
    "<script>x</script> [a](http://example.org) `c` &amp; ~~d~~ www.example.org",
    "1. - # x |",
]


def everywhere(path, text):
    message = Message("file", text, 64)
    truths = [
        *(case("md5", ns, size=64, library=text, host=host, message=message) for ns, host in ((1e3, text), (2e3, "b"))),
        case("sm3", size=64, library=text, status="failed", reason=text, host=text),
    ]
    return write_result(path, truths, title=text, machines={text: {"cpu": text}}, libraries={text: {"version": text}})


@pytest.mark.parametrize("name", ["table", "csv", "json", "markdown", "latex"])
def test_control_characters_never_reach_the_output(tmp_path, name):
    path = everywhere(tmp_path / "r.jsonl", CONTROLS)
    for words in (["report", path, "--details"], ["compare", path, path, "--fail-slower", "1%"]):
        output = ciphermark(*words, "--format", name).output
        assert output.replace("\n", "").isprintable()
        assert "2J" in output.replace(r"\allowbreak{}", "")


def test_json_keeps_text_exactly(tmp_path):
    document = json.loads(ciphermark("report", everywhere(tmp_path / "r.jsonl", CONTROLS), "--format", "json").stdout)
    assert document["title"] == document["rows"][0]["library"] == CONTROLS


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_csv_holds_no_formula(tmp_path, text):
    path = everywhere(tmp_path / "r.jsonl", text)
    for rows in (csv_rows("report", path), csv_rows("report", path, "--rows", "host", "--columns", "library")):
        fields = [field for row in rows for item in row.items() for field in item]
        assert any(field.startswith("'") for field in fields)
        assert not any(field.lstrip().startswith(tuple("=+-@")) for field in fields)


@pytest.mark.parametrize("text", ODD)
def test_markdown_renders_text_as_it_was_typed(tmp_path, text):
    source = ciphermark("report", everywhere(tmp_path / "r.jsonl", text), "--format", "markdown").stdout
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(source)
    inlines = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inlines for child in children} == {"text"}
    assert [children[0].content for children in inlines if children].count(text) >= 8


@pytest.mark.skipif(
    not shutil.which("pdflatex") or not shutil.which("pdftotext"), reason="needs pdflatex and pdftotext"
)
def test_latex_compiles_with_any_text_and_breaks_long_tables_across_pages(tmp_path):
    latin = " ".join(chr(code) for code in [*range(0xA0, 0x220), *range(0x2010, 0x2030)])
    labels = [case("md5", 1000 + at, size=64, library=text) for at, text in enumerate([*ODD, CONTROLS])]
    long_table = [case("sha-256", 100 * at, size=32, library=f"build{at}") for at in range(1, 90)]
    wide = over_sizes("sm3", 10, 1, sizes=range(100, 115), host=ODD[0])
    path = write_result(tmp_path / "r.jsonl", [*showcase(), *labels, *long_table, *wide], title=" ".join([*ODD, latin]))
    for name, words in {"whole": [], "pivot": ["--rows", "host", "--columns", "size"]}.items():
        ciphermark("report", path, "-o", tmp_path / f"{name}.tex", *words)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", f"{name}.tex"]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert log.returncode == 0, log.stdout[-1500:]
        assert "Overfull \\hbox" not in log.stdout
    printed = subprocess.check_output(["pdftotext", "-layout", tmp_path / "whole.pdf", "-"], text=True)
    assert all(text in printed for text in (r"\end{longtable}\input{x}", "--b <<c>>", "[U+6697]", "×", "é"))
    assert sum("build" in page and "Throughput" in page for page in printed.split("\f")) >= 2
