"""What each library's entry in `sources/*/manifest.toml` says about finding, building and starting its runner."""

import functools
import tomllib
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

from ciphermark.errors import CiphermarkError

SOURCES = Path(__file__).parent / "sources"
LANGUAGES = ("C++", "C", "Python", "Java", "C#", "Go", "Rust", "JavaScript", "Shell")
BASIC_LANGUAGES = ("C", "Python")

Command = tuple[str, ...]
Setup = Literal["first-use", "named", "download"]
Entry = TypeVar("Entry", "Need", "AccelOff", "Manifest")


@dataclass(frozen=True)
class Need:
    check: Command  # Must succeed. Its output goes into the build's fingerprint.
    install: str


@dataclass(frozen=True)
class AccelOff:
    turns_off: str
    machines: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    args: Command = ()


@dataclass(frozen=True)
class Manifest:
    id: str
    folder: Path
    title: str
    language: str
    setup: Setup
    run: Command
    aliases: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    needs: tuple[Need, ...] = ()
    build: tuple[Command, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    path: Literal["prefix", "interpreter"] | None = None
    warmup_calls: int = 0
    warm_args: Command = ()  # Go right after the program, except in scope cold.
    accel_off: AccelOff | None = None
    scopes: tuple[str, ...] = ("steady", "rekey", "cold")


@functools.cache
def manifests() -> Mapping[str, Manifest]:
    """Every library by id: those that a new machine runs at once, then the others by language."""
    found: dict[str, Manifest] = {}
    entries = [entry for path in sorted(SOURCES.glob("*/manifest.toml")) for entry in _read_manifest(path)]
    for entry in sorted(entries, key=_rank):
        if found.setdefault(entry.id, entry) is not entry:
            raise CiphermarkError(f"Both {found[entry.id].folder} and {entry.folder} define the library {entry.id}")
    return found


def _read_manifest(path: Path) -> list[Manifest]:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if unknown := document.keys() - {"libraries"}:
            raise ValueError(f"unknown key {min(unknown)!r}")
        return [_library(name, table, path.parent) for name, table in document.get("libraries", {}).items()]
    except ValueError as error:
        raise CiphermarkError(f"{path} is not a valid manifest: {error}") from error


def _rank(entry: Manifest) -> tuple[bool, int]:
    return entry.setup != "first-use" or entry.language not in BASIC_LANGUAGES, LANGUAGES.index(entry.language)


def _library(name: str, table: dict[str, Any], folder: Path) -> Manifest:
    nested: dict[str, Any] = {"needs": [_entry(Need, need, f"{name}.needs") for need in table.get("needs", ())]}
    if "accel_off" in table:
        nested["accel_off"] = _entry(AccelOff, table["accel_off"], f"{name}.accel_off")
    library = _entry(Manifest, table | nested, name, id=name, folder=folder)
    for key, choices in ("language", LANGUAGES), ("setup", get_args(Setup)), ("path", ("prefix", "interpreter")):
        if key in table and table[key] not in choices:
            raise ValueError(f"{name}.{key} must be one of {', '.join(choices)}")
    for command in library.run, *library.build, *(need.check for need in library.needs):
        if not (isinstance(command, tuple) and command and all(isinstance(word, str) for word in command)):
            raise ValueError(f"a command of {name} is not a list of words: {command!r}")
    return library


def _entry(kind: type[Entry], table: dict[str, Any], where: str, **given: Any) -> Entry:
    keys = [key for key in fields(kind) if key.name not in given]
    if unknown := table.keys() - {key.name for key in keys}:
        raise ValueError(f"unknown key {min(unknown)!r} in {where}")
    for key in keys:
        if key.name not in table and key.default is MISSING and key.default_factory is MISSING:
            raise ValueError(f"{where} lacks the key {key.name!r}")
    return kind(**given, **{key: _frozen(value) for key, value in table.items()})


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
