"""Telling a database that is away, full or locked from a mistake of ours."""

from typing import TypeGuard

import structlog
from sqlalchemy.exc import DBAPIError, OperationalError

from mirwatch import logs
from mirwatch.store.database import cause_of

log = structlog.get_logger()


def is_outage(error: BaseException) -> TypeGuard[DBAPIError]:
    cut_off = isinstance(error, DBAPIError) and error.connection_invalidated
    return cut_off or isinstance(error, OperationalError)


def report(error: DBAPIError) -> None:
    if logs.is_news(cause := cause_of(error)):
        log.warning("the database failed", cause=cause)
