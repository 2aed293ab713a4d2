"""The rows of authors' trial matches."""

from dataclasses import asdict, dataclass, fields

from sqlalchemy import Connection, delete, insert, select

from seabattle_protocol import limits

from .tables import OPEN, requests, streams, trials


@dataclass
class Trial:
    """An unrated tournament with this `id`, of the account's `version` against `rival`.

    `rival` is a built-in's name, `@` and an account's name, or the number of another version of its own.
    """

    id: str
    account: str
    at: int
    version: int
    rival: str
    rules: str
    games: int


_ROWS = select(*(trials.c[field.name] for field in fields(Trial))).order_by(trials.c.at.desc(), trials.c.id)


def of_account(connection: Connection, account: str) -> list[Trial]:
    """Give an account's trials, newest first."""
    return [Trial(*row) for row in connection.execute(_ROWS.filter_by(account=account))]


def under_way(connection: Connection) -> list[Trial]:
    unfinished = select(streams.c.id).where(OPEN).union(select(requests.c.tournament))
    return [Trial(*row) for row in connection.execute(_ROWS.where(trials.c.id.in_(unfinished)))]


def account_of(connection: Connection, tournament: str) -> str | None:
    """Give the account whose trial a tournament is, if it is one."""
    return connection.scalars(select(trials.c.account).filter_by(id=tournament)).first()


def add(connection: Connection, trial: Trial) -> None:
    """Store a trial. An account keeps as many as it takes to tell its rate."""
    connection.execute(insert(trials).values(asdict(trial)))
    old = [one.id for one in of_account(connection, trial.account)[limits.TRIALS_AN_HOUR :]]
    connection.execute(delete(trials).where(trials.c.id.in_(old)))
