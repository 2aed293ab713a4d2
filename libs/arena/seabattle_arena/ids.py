"""The types of the names and ids that use cases and routes take.

Text that cannot be one is simply not found. So it never reaches a query, a URL or a file's path.
"""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from seabattle_errors import NotFoundError
from seabattle_protocol import names


def _spelt(pattern: re.Pattern[str], kind: str, see: str = "") -> AfterValidator:
    def check(text: str) -> str:
        if not pattern.fullmatch(text):
            raise NotFoundError.named(kind, text, see)
        return text

    return AfterValidator(check)


def _if_given(spelt: AfterValidator) -> AfterValidator:
    return AfterValidator(lambda text: None if text is None else spelt.func(text))  # type: ignore[call-arg]


_TOURNAMENT = _spelt(names.STREAM_ID, "tournament", "seabattle tournament list")
_LADDER = _spelt(names.BOT_NAME, "ladder", "seabattle ladder list")
_CONTEST = _spelt(names.BOT_NAME, "contest", "seabattle contest list")

GameId = Annotated[str, _spelt(names.STREAM_ID, "game", "seabattle game list")]
TournamentId = Annotated[str, _TOURNAMENT]
OptionalTournament = Annotated[str | None, _if_given(_TOURNAMENT)]
LadderName = Annotated[str, _LADDER]
OptionalLadder = Annotated[str | None, _if_given(_LADDER)]
ContestName = Annotated[str, _CONTEST]
# With none, it is the only contest that has accounts, or else `main`.
OptionalContest = Annotated[str | None, _if_given(_CONTEST)]
OptionalAssignment = Annotated[
    str | None, _if_given(_spelt(names.BOT_NAME, "assignment", "seabattle contest status"))
]
StreamId = Annotated[str, _spelt(names.STREAM_ID, "game or tournament", "seabattle tournament list")]
ChallengeId = Annotated[str, _spelt(names.STREAM_ID, "challenge")]
BotName = Annotated[str, _spelt(names.BOT_NAME, "bot", "seabattle bot list")]
# Its number, or its hash or the start of that.
VersionName = Annotated[
    str, _spelt(re.compile(r"(?i)(sha256:)?#?[0-9a-z]+"), "version", "seabattle bot versions")
]

# A list's filter that is misspelt is refused as a bad parameter.
ByName = Annotated[str, Field(pattern=f"^{names.BOT_NAME.pattern}$")]
ById = Annotated[str, Field(pattern=f"^{names.STREAM_ID.pattern}$")]
ByRules = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$", max_length=120)]
