"""Structured logs on standard error, ours and our libraries' alike."""

import logging

import structlog

from mirwatch.settings import Settings


def configure(settings: Settings, service: str, *, level: str | None = None) -> None:
    def name_service(_: object, __: str, event: structlog.typing.EventDict) -> dict[str, object]:
        return {"service": service, **event}

    common: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="%Y-%m-%dT%H:%M:%SZ"),
        name_service,
        structlog.processors.format_exc_info,  # plain tracebacks: local variables may hold secrets
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *common, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    renderer: structlog.typing.Processor = (
        structlog.processors.JSONRenderer()
        if settings.log_format == "json"
        else structlog.dev.ConsoleRenderer(
            colors=False, pad_event_to=0, exception_formatter=structlog.dev.plain_traceback
        )
    )
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(processor=renderer, foreign_pre_chain=common))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("", "_alerts", "_cli", "_ingest", "_modeling", "_query", "_tagging"):
        logging.getLogger(f"mirwatch{package}").setLevel((level or settings.log_level).upper())
