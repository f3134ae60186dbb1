"""Reads the files in data/, also when the package is imported from an archive."""

import pkgutil
import tomllib
from typing import Any

Entry = dict[str, Any]


def read_text(name: str) -> str:
    data = pkgutil.get_data(__package__, f"data/{name}")
    assert data is not None, "every loader of packages can read their data"
    return data.decode()


def read_table(name: str) -> Entry:
    return tomllib.loads(read_text(name))


def inherit(entries: dict[str, Entry]) -> dict[str, Entry]:
    """Fills in each entry from the earlier one that its `like` names. Aliases are never inherited."""
    whole: dict[str, Entry] = {}
    for name, entry in entries.items():
        base = whole[entry["like"]] if "like" in entry else {}
        whole[name] = {key: value for key, value in base.items() if key != "aliases"} | entry
    return whole
