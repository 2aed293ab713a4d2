"""The shapes of query parameters."""

from typing import Annotated

from fastapi import Query
from pydantic import BaseModel, Field

from seabattle_protocol import limits, names

BotName = Annotated[str, Field(pattern=f"^{names.BOT_NAME.pattern}$")]
StreamId = Annotated[str, Field(pattern=f"^{names.STREAM_ID.pattern}$")]
RulesLabel = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$", max_length=120)]


class Paging(BaseModel, extra="forbid"):
    limit: int = Field(100, ge=1, le=limits.PAGE_ROWS)


Proofs = Annotated[bool, Query(description="Adds proofs that it is in the public log.")]
