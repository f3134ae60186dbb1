"""`ciphermark new`."""

import shlex
from pathlib import Path

import click

from ciphermark.errors import InputError
from ciphermark.study.load import TEMPLATE


@click.command("new")
@click.argument("file", default="study.toml", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Write a commented study file to start from.

    FILE is study.toml unless you name another. A file that exists is never replaced.

    \b
    Examples:
      ciphermark new
      ciphermark new gateway.toml
    """
    try:
        with file.open("xb") as stream:
            stream.write(TEMPLATE.read_bytes())
    except FileExistsError:
        raise InputError(f"{file} already exists", "Name another file, as in `ciphermark new other.toml`.") from None
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}", "Choose another place.") from None
    name = click.format_filename(file)
    click.echo(f"Wrote {name}. Run it with: ciphermark run --study {shlex.quote(name)}")
