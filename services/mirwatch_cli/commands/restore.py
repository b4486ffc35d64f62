import shutil
from contextlib import ExitStack, closing
from tempfile import TemporaryFile
from typing import IO

import click


@click.command("restore")
@click.argument("file", type=click.File("rb"))
@click.option("--force", is_flag=True, help="Replace the data that the database holds.")
def command(file: IO[bytes], force: bool) -> None:
    """Load a backup from FILE, or - for standard input, and rebuild the model.

    The database may be SQLite or PostgreSQL, whichever the backup came from. Stop mirwatch first.
    """
    from mirwatch.runtime import database_of
    from mirwatch_cli import backups
    from mirwatch_cli.target import here, local
    from mirwatch_modeling.publishing import refresh

    settings = here("restore")
    with ExitStack() as stack:
        if not file.seekable():  # it is read twice
            piped, file = file, stack.enter_context(TemporaryFile(dir=settings.folder("run")))
            shutil.copyfileobj(piped, file)
        db = stack.enter_context(closing(database_of(settings)))
        header, counts = backups.restore(db, file, overwrite=force)
    click.echo(f"Restored {backups.summary(counts)}, as of {header.made_at}.")
    refresh(local("cli", level="error"))
