import click


@click.command("migrate")
def command() -> None:
    """Create the database's tables, or bring them up to this version.

    Every service does so when it starts. A database from a newer version is left untouched.
    """
    from mirwatch.runtime import database_of
    from mirwatch_cli.target import here

    db = database_of(here("migrate"))
    before = db.revision()
    db.prepare()
    if (after := db.revision()) == before:
        click.echo(f"{db.name} is up to date, at schema {after}.")
    else:
        click.echo(f"{db.name} went from {f'schema {before}' if before else 'empty'} to {after}.")
    db.close()
