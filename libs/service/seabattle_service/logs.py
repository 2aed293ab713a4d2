"""How a process logs."""

import asyncio
import logging
import sys
from typing import Any

import structlog
from structlog.typing import EventDict

from seabattle_protocol import names


def _with_tournament(_: object, __: str, line: EventDict) -> EventDict:
    if line.get("game"):
        line.setdefault("tournament", names.tournament_of(line["game"]))
    return line


def _is_no_cancellation(record: logging.LogRecord) -> bool:
    """Say whether a record is worth logging.

    A server that stops cancels the requests that still wait, and has counted them in one line.
    """
    return not (record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError))


def set_up_logs(service: str | None) -> None:
    """Configure logging. A service logs all that it does, as JSON. A command logs only warnings, as text."""
    steps: list[Any] = [structlog.processors.add_log_level, _with_tournament]
    if service:
        steps += [
            lambda _, __, line: line | {"service": service},
            structlog.processors.TimeStamper("iso"),
            structlog.processors.format_exc_info,
        ]
    text = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)
    render = structlog.processors.JSONRenderer() if service else text
    structlog.configure(
        processors=[*steps, render],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO if service else logging.WARNING),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=render, foreign_pre_chain=steps))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # These log a traceback for each broken connection, which we report in one line.
    for name in ("aio_pika", "aiormq", "sqlalchemy.pool"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    logging.getLogger("uvicorn.error").addFilter(_is_no_cancellation)
