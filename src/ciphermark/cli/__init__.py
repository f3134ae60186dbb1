"""The command line: the only code that prints or exits. Each command is the `command` of one module here."""

import contextlib
import errno
import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator
from typing import Any

import click

from ciphermark import __version__
from ciphermark.errors import CiphermarkError, InputError, suggest

INTERRUPTED = 130

# The summaries live here so that `--help` imports no command.
COMMANDS = {
    "run": "Measure algorithms, or a study, with checked output.",
    "report": "Show result files as a table, CSV, JSON, Markdown, LaTeX or HTML.",
    "plot": "Draw result files as SVG, PNG or PDF.",
    "compare": "Say what got faster or slower, and gate on it.",
    "recommend": "Name the fastest safe choice for a job.",
    "verify": "Check the libraries' output without timing it.",
    "list": "List algorithms, libraries or studies.",
    "info": "Describe an algorithm and its security standing.",
    "new": "Write a commented study file to start from.",
    "setup": "Build the runners of more libraries.",
    "doctor": "Say how fit this machine is for measuring.",
}


@contextlib.contextmanager
def reader_may_leave() -> Iterator[None]:
    """A reader such as `head` may have seen enough. What follows this block, and so the exit status, still counts."""
    try:
        yield
    except OSError as error:
        if error.filename or error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EFBIG):
            raise
        # Keeps Python from flushing what is left into the closed pipe or the full disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno != errno.EPIPE:
            raise InputError(f"Cannot write the output: {error.strerror}", "Make room, or send it elsewhere.") from None


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]  # Here `list` may be the module of that command.

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
            return command
        if ctx.resilient_parsing:
            return None
        raise click.UsageError(f"There is no command {cmd_name!r}. {suggest(cmd_name, COMMANDS)}", ctx)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([*COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with reader_may_leave():
                return super().invoke(ctx)
        except CiphermarkError as error:
            from ciphermark.report.table import printable

            click.echo("\n".join(map(printable, f"Error: {error}".split("\n"))), err=True)
            ctx.exit(error.exit_status)
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ciphermark")
def main() -> None:
    """Find the fastest safe cryptography for your job on your machine.

    \b
    Examples:
      ciphermark run
      ciphermark run aead --size 1400 --budget 5s
      ciphermark recommend aead --size 1400
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # As reports are, in every locale.
    # A large result is millions of objects that all stay alive, and searching them for cycles doubles a report's time.
    gc.set_threshold(100_000)
