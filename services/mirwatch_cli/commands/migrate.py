from contextlib import closing

import click


@click.command("migrate")
def command() -> None:
    """Create the database's tables, or bring them up to this version.

    Every service does so when it starts. A database from a newer version is left untouched.
    """
    from mirwatch.runtime import database_of
    from mirwatch_cli.target import here

    with closing(database_of(here("migrate"))) as db:
        before = db.revision()
        db.prepare()
        after = db.revision()
    if before == after:
        click.echo(f"{db.name} is up to date, at schema {after}.")
    elif before:
        click.echo(f"Migrated {db.name} from schema {before} to {after}.")
    else:
        click.echo(f"Created the tables in {db.name}, at schema {after}.")
