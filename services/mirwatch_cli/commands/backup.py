import sys
from contextlib import closing
from pathlib import Path

import click


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def command(file: Path, force: bool) -> None:
    """Copy the database into FILE, or - for standard output. mirwatch may go on running."""
    from mirwatch.runtime import database_of
    from mirwatch_cli import backups
    from mirwatch_cli.target import here

    piped = file == Path("-")
    if piped and sys.stdout.isatty():
        raise click.ClickException("A backup is not text. Send it to a file or a pipe.")
    if not piped:
        _check(file, force)
    with closing(database_of(here("backup"))) as db:
        counts = backups.back_up(db, sys.stdout.buffer) if piped else backups.back_up_to(db, file)
    click.echo(f"Backed up {backups.summary(counts)}.", err=piped)


def _check(file: Path, force: bool) -> None:
    if not file.parent.is_dir():
        raise click.ClickException(f"There is no folder {file.parent}.")
    if file.exists() and not file.is_file():
        raise click.ClickException(f"{file} is not a regular file. Give - to write to a pipe.")
    if file.exists() and not force:
        raise click.ClickException(f"{file} exists. Give --force to replace it.")
