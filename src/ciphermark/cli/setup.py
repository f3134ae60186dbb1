"""`ciphermark setup`."""

import time

import click

from ciphermark.errors import CiphermarkError, InputError
from ciphermark.runners.inventory import set_up
from ciphermark.runners.spec import all_libraries, parse_libraries_or_languages


@click.command("setup")
@click.argument("names", nargs=-1, metavar="[LIBRARY|LANGUAGE]...")
@click.option("--all", "everything", is_flag=True, help="Build every library whose toolchain is installed.")
def command(names: tuple[str, ...], everything: bool) -> None:
    """Build the runners of more libraries into your cache.

    A language stands for all its libraries. Pinned dependencies are downloaded. System packages are never installed:
    for a missing one, you get the command that installs it.

    \b
    Examples:
      ciphermark setup botan
      ciphermark setup go java
      ciphermark setup --all
    """
    named = parse_libraries_or_languages(names)
    specs = list(dict.fromkeys([*named, *(all_libraries() if everything else [])]))
    if not specs:
        raise InputError("Name a library or a language to build, or give --all", "See: ciphermark list libraries")
    width = max(len(spec.label) for spec in specs)
    unbuilt = []
    started = time.monotonic()
    for held in set_up(specs, lambda message: click.echo(f"{message} ...", err=True)):
        detail = f"{held.hello.version} ({time.monotonic() - started:.1f} s)" if held.hello else held.detail
        click.echo(f"{held.spec.label:{width}}  {held.state:7}  {detail}")
        if held.state == "failed" or (held.state == "missing" and held.spec in named):
            unbuilt.append(held.spec.label)
        started = time.monotonic()
    if unbuilt:
        raise CiphermarkError(f"Could not set up {', '.join(unbuilt)}")
