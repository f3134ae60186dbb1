"""Names for the shell to complete."""

from collections.abc import Iterable

import click

from ciphermark import catalog
from ciphermark.runners.manifest import manifests


def algorithm_names(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return _finish(typed, [*catalog.Kind, *catalog.algorithms()])


def library_names(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return _finish(typed, manifests())


def _finish(typed: str, names: Iterable[str]) -> list[str]:
    """Completes the last item of a list with commas."""
    earlier, comma, last = typed.rpartition(",")
    return [f"{earlier}{comma}{name}" for name in names if name.startswith(last.lower())]
