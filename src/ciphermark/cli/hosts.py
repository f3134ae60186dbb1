"""The option that the commands share for working on boards."""

import click

ssh_option = click.option(
    "--ssh", multiple=True, metavar="HOST", help="Do it on this host instead, through ssh. Repeat it for more hosts."
)
