from product import QUICK, ciphermark, csv_rows

STUDY = """
    [[measure]]
    algorithms = ["md5", "sha-256"]
    libraries = ["hashlib", "pycryptodome"]
    message = { file = "données.bin" }

    [[claim]]
    text = "Neither hash is a thousand times slower"
    faster = "md5"
    than = "sha-256"
    at_least = 0.001
"""


def test_a_study_runs_from_another_folder_resumes_and_is_reported_without_its_files(tmp_path):
    study, message, result = (tmp_path / name for name in ("s.toml", "données.bin", "r.jsonl"))
    study.write_text(STUDY, encoding="utf-8")
    message.write_bytes(b"x" * 100)
    assert "Claims: 1" in ciphermark("run", "--study", study, *QUICK, "-o", result).stdout
    ciphermark("run", "--study", study, *QUICK, "-o", result, "--resume")
    study.unlink()
    message.unlink()
    assert {row["size"] for row in csv_rows(result)} == {"100"}
    assert [(row["claim"], row["comparisons"]) for row in csv_rows(result, "--claims")] == [("1", "2")]
    assert str(tmp_path) not in result.read_text()
