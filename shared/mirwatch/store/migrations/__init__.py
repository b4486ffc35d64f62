"""Which revision of the schema a database has, and taking it to another.

Alembic is slow to import, so it is loaded only when there is something to migrate.
"""

from pathlib import Path

from sqlalchemy import JSON, Column, Connection, MetaData, String, Table, insert, inspect, select

from mirwatch.errors import MirwatchError
from mirwatch.store.schema import metadata

REVISIONS = ("0001",)  # those in versions/, oldest first
SCRIPTS = Path(__file__).parent

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))


class SchemaError(MirwatchError):
    code = "schema"


def revision(connection: Connection) -> str | None:
    """None for a database that mirwatch has not used. One that it must not touch is refused."""
    if not inspect(connection).has_table(_version.name):
        return None
    found: str | None = connection.scalar(select(_version.c.version_num))
    if found:
        check_known(found, "The database")
    return found


def check_known(found: str, subject: str) -> None:
    if found not in REVISIONS:
        raise SchemaError(
            f"{subject} is from a newer version of mirwatch: its schema is {found}, and this "
            f"version knows up to {REVISIONS[-1]}. Nothing was changed. Upgrade mirwatch."
        )


def is_current(connection: Connection) -> bool:
    return revision(connection) == REVISIONS[-1]


def make_current(connection: Connection) -> None:
    """Call within a write, so that all of it happens or none, and in one process only."""
    if revision(connection) is None:
        if taken := sorted(metadata.tables.keys() & inspect(connection).get_table_names()):
            raise SchemaError(
                f"The database has tables that mirwatch did not make: {', '.join(taken)}. "
                "Give mirwatch an empty database."
            )
        create(connection, REVISIONS[-1])
    elif not is_current(connection):
        upgrade(connection, REVISIONS[-1])


def create(connection: Connection, at: str) -> None:
    """The tables of a revision. Today's come from the metadata, which is quicker."""
    if at == REVISIONS[-1]:
        metadata.create_all(connection)
        _version.create(connection)
        connection.execute(insert(_version).values(version_num=at))
    else:
        upgrade(connection, at)


def upgrade(connection: Connection, to: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    command.upgrade(config, to)


def drop_all(connection: Connection) -> None:
    metadata.drop_all(connection)
    _version.drop(connection)


def tables(connection: Connection) -> dict[str, Table]:
    """The tables as the database's own revision has them."""
    if is_current(connection):
        return dict(metadata.tables)
    reflected = MetaData()
    reflected.reflect(connection, only=lambda name, _: name != _version.name)
    for column in (column for table in reflected.tables.values() for column in table.c):
        if isinstance(column.type, JSON):
            column.type = JSON(none_as_null=True)  # as in the schema; reflection cannot tell
    return dict(reflected.tables)
