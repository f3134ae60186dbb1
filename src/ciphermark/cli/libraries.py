"""`ciphermark list libraries`."""

import textwrap

import click

from ciphermark.runners.inventory import Holding, holdings
from ciphermark.runners.manifest import manifests

WIDTH = 80
COMMAND_LEADS = ("To get it: ", "To build it: ", "The log is ")


@click.command("libraries")
def command() -> None:
    """List the libraries: ready, not built, or missing and how to get them.

    \b
    Example:
      ciphermark list libraries
    """
    held = holdings()
    rows = [("Library", "Language", "State", "Version", "Back end"), *map(_row, held)]
    widths = [max(len(row[column]) for row in rows) + 2 for column in range(4)]
    for *cells, backend in rows:
        start = "".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True))
        click.echo(_wrapped(start, backend, len(start)))
    if unbuilt := [library.spec.name for library in held if library.state == "not built"]:
        click.echo("\nTo build one that is not built, or all of them:")
        click.echo(f"  ciphermark setup {unbuilt[0]}\n  ciphermark setup --all")
    for library in held:
        if library.state in ("missing", "failed"):
            click.echo(f"\n{_advice(library)}")


def _row(library: Holding) -> tuple[str, str, str, str, str]:
    name, hello = library.spec.name, library.hello
    return name, manifests()[name].language, library.state, *((hello.version, hello.backend) if hello else ("", ""))


def _advice(library: Holding) -> str:
    """A command stays on a line of its own, unbroken, so that it can be copied."""
    for lead in COMMAND_LEADS:
        fact, found, rest = library.detail.partition(lead)
        if found:
            return f"{_wrapped('', fact + lead, 2)}\n  {rest}"
    return _wrapped(f"{library.spec.name}: ", library.detail, 2)


def _wrapped(start: str, text: str, indent: int) -> str:
    filled = textwrap.fill(text, WIDTH, initial_indent=start, subsequent_indent=" " * indent, break_on_hyphens=False)
    return filled or start.rstrip()
