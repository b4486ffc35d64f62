"""Structured logs on standard error, ours and our libraries' alike, with no secret in them."""

import logging
import re
import time
from collections.abc import Iterator
from urllib.parse import unquote

import structlog
from pydantic import SecretStr
from structlog.typing import EventDict, Processor

from mirwatch.settings import Settings

REPEAT_SECONDS = 300

_PASSWORD_IN_URL = re.compile(r"://[^:/]*:(.+)@|[?&]password=([^&]+)")
_said: dict[tuple[object, ...], float] = {}


def configure(settings: Settings, service: str, *, level: str | None = None) -> None:
    def name_service(_: object, __: str, event: EventDict) -> EventDict:
        return {"service": service, **event}

    common: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="%Y-%m-%dT%H:%M:%SZ"),
        structlog.processors.format_exc_info,  # plain tracebacks: local variables may hold secrets
        _hiding(set(_secrets(settings))),
        name_service,
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *common, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    renderer: Processor = (
        structlog.processors.JSONRenderer()
        if settings.log_format == "json"
        else structlog.dev.ConsoleRenderer(
            colors=False, pad_event_to=0, exception_formatter=structlog.dev.plain_traceback
        )
    )
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(processor=renderer, foreign_pre_chain=common))
    handler.addFilter(_is_not_reconnecting)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("", "_alerts", "_cli", "_ingest", "_modeling", "_query", "_tagging"):
        logging.getLogger(f"mirwatch{package}").setLevel((level or settings.log_level).upper())


def is_news(*trouble: object) -> bool:
    """Whether to log a trouble: one that lasts is told once in a while, not at every try."""
    now = time.monotonic()
    for old, said_at in list(_said.items()):
        if now - said_at > REPEAT_SECONDS:
            _said.pop(old, None)
    return _said.setdefault(trouble, now) is now


def _is_not_reconnecting(record: logging.LogRecord) -> bool:
    """Celery tells of every try to reach the broker, with tracebacks. One line is enough."""
    if record.name.startswith("celery.") and record.getMessage().startswith("consumer: C"):
        record.msg, record.args, record.exc_info = "the broker cannot be reached", (), None
        return is_news(record.msg)
    return True


def _secrets(settings: Settings) -> Iterator[str]:
    for _, value in settings:
        if isinstance(value, SecretStr):
            yield (secret := value.get_secret_value())
            for password in filter(None, sum(_PASSWORD_IN_URL.findall(secret), ())):
                yield from (password, unquote(password))
    yield settings.access_token()


def _hiding(secrets: set[str]) -> Processor:
    """The last defence, against libraries and servers that repeat what they were given."""
    any_secret = re.compile("|".join(map(re.escape, sorted(secrets, key=len, reverse=True))))

    def hide(_: object, __: str, event: EventDict) -> EventDict:
        texts = {name: value for name, value in event.items() if isinstance(value, str)}
        return {**event, **{name: any_secret.sub("[secret]", text) for name, text in texts.items()}}

    return hide
