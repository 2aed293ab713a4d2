"""Settings, from the environment or a folder of secrets."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from seabattle_errors import InputError
from seabattle_service.timings import read_timings
from seabattle_stack import files

if TYPE_CHECKING:
    from seabattle_protocol.signing import Signer

KEY_FILE, _TOKEN_FILE, _PSEUDONYM_FILE = "signing.key", "organiser.token", "pseudonym.key"
# A home may have others' files too, which keep their rights.
_OURS = re.compile(r"arena\.db.*|builds|runs|stack|served\..*|(signing|organiser|pseudonym)\..*")


def _private_home(home: Path) -> Path:
    """Make it, or else take others' rights away from what we keep there."""
    for path in files.make_folder(home).iterdir():
        if _OURS.fullmatch(path.name):
            files.make_private(path)
    return home


def _setting(default: object, meaning: str) -> Any:
    return Field(default, description=meaning)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SEABATTLE_", env_ignore_empty=True)

    home: Path = _setting(Path("~/.seabattle"), "Where local data is kept. Only your user can read it.")
    database_url: SecretStr | None = _setting(
        None,
        "`postgresql://USER:PASSWORD@HOST:PORT/DATABASE`, with any of libpq's options. Without "
        "this and the broker's URL, the arena is embedded.",
    )
    broker_url: SecretStr | None = _setting(
        None, "`amqp://USER:PASSWORD@HOST:PORT/%2F`, with the services' own account."
    )
    management_url: str | None = _setting(
        None,
        "RabbitMQ's management API, which makes bots' users and cuts off floods. Unless set, it "
        "is port 15672 of the broker's hosts. It takes `https://`, and `?cafile=FILE` for a "
        "private authority.",
    )
    public_broker: str | None = _setting(
        None,
        "The `HOST:PORT` printed in bots' URLs, or `amqps://HOST:PORT` if they use TLS and the "
        "services do not.",
    )
    api_url: str | None = _setting(
        None,
        "The arena's own web address. Links that commands print begin with it, and `serve query`, "
        "`web` and `all` take their port from it.",
    )
    tls_cert: Path | None = _setting(
        None,
        "A PEM file with the arena's certificate, followed by its authority's. With it, `serve all`, `web`, "
        "`query` and `gateway` use HTTPS. It is read again when it changes.",
    )
    tls_key: Path | None = _setting(
        None, "A PEM file with that certificate's key. Unless set, the key is in the certificate's file."
    )
    public_url: str | None = _setting(
        None,
        "The arena's address in a browser, for the links that commands print. It is needed only if commands "
        "reach the arena at another, as under Compose.",
    )
    arena_url: SecretStr | None = _setting(None, "The running arena that commands are sent to.")
    signing_key: SecretStr | None = _setting(
        None,
        "The Ed25519 seed that signs receipts and the public log, as 64 hex digits. Unless set, "
        "it is made once and kept in the home.",
    )
    organiser_token: SecretStr | None = _setting(
        None,
        "The token that this arena's gateway accepts, as 64 hex digits. Unless set, it is made "
        "once and kept in the home.",
    )
    guests: bool = _setting(
        True, "Whether people may start games from the page. Games under way may always be finished."
    )
    metrics: bool = _setting(True, "Whether this process answers `/metrics`. Turn it off on a public port.")
    disk_gb: Annotated[float, Field(gt=0, lt=1e9)] | None = _setting(
        None,
        "The size of the database's disk, for the forecast of `db usage` and its alert. It is needed only "
        "where Postgres is on another machine, or in a container.",
    )
    worker_token: SecretStr | None = _setting(None, "A worker's token, if it is not in the arena's URL.")
    hand_in_rules: str | None = _setting(
        None,
        "The rulesets that a hand-in must pass, parted by spaces. Unless set, it must be able to play on an "
        "open ladder, or pass the five variants if none is open.",
    )
    sandbox_memory_mb: int | None = _setting(
        None, "A hand-in's memory, over all its processes. Unless set, it is 512."
    )
    sandbox_processes: int | None = _setting(
        None, "A hand-in's processes, with each thread counted as one. Unless set, it is 64."
    )
    sandbox_scratch_mb: int | None = _setting(
        None, "A hand-in's space in `/tmp`, and what its build may add. Unless set, it is 64."
    )
    sandbox_build_seconds: int | None = _setting(None, "The time for a build. Unless set, it is 60.")
    sandbox_built_ins: bool | None = _setting(
        None, "Whether a hand-in may import `seabattle_bots`. Unless set, it may."
    )

    @property
    def links_url(self) -> str | None:
        return self.public_url or self.api_url

    @property
    def folder(self) -> Path:
        return _private_home(self.home.expanduser().absolute())

    def signing_seed(self) -> str:
        return self._secret(self.signing_key, "SEABATTLE_SIGNING_KEY", KEY_FILE)

    def token(self) -> str:
        return self._secret(self.organiser_token, "SEABATTLE_ORGANISER_TOKEN", _TOKEN_FILE)

    def pseudonym_secret(self) -> str:
        return self._secret(None, "", _PSEUDONYM_FILE)

    def secrets(self) -> dict[str, str]:
        """Give those that it has, by their files' names, and make none."""
        ways = {
            KEY_FILE: (self.signing_key, self.signing_seed),
            _TOKEN_FILE: (self.organiser_token, self.token),
            _PSEUDONYM_FILE: (None, self.pseudonym_secret),
        }
        return {
            file: read() for file, (given, read) in ways.items() if given or (self.folder / file).exists()
        }

    def _secret(self, given: SecretStr | None, variable: str, file: str) -> str:
        """Unless it is given, it is made once and kept in the home."""
        if given:
            secret, source = given.get_secret_value().strip(), variable
        else:
            with files.locked((self.folder / file).with_suffix(".lock")):
                secret, source = files.secret(self.folder / file), str(self.home / file)
        if not re.fullmatch("[0-9a-fA-F]{64}", secret):
            raise InputError(f"{source} must be 64 hex digits")
        return secret

    def private_folders(self) -> tuple[str, ...]:
        return tuple(filter(None, (str(self.folder), os.environ.get("SEABATTLE_SECRETS_DIR"))))

    def signer(self) -> "Signer":
        from seabattle_protocol.signing import Signer

        return Signer(bytes.fromhex(self.signing_seed()))

    def existing_signer(self) -> "Signer | None":
        """For a command that only reads, and so must make no key."""
        return self.signer() if self.signing_key or (self.folder / KEY_FILE).exists() else None


def read_settings() -> Settings:
    read_timings()  # So that a wrong one is refused now, and not in the middle of a game.
    secrets = os.environ.get("SEABATTLE_SECRETS_DIR") or None
    if secrets and not Path(secrets).is_dir():
        raise InputError(f"SEABATTLE_SECRETS_DIR names {secrets}, which is not a folder")
    try:
        return Settings(_secrets_dir=secrets)  # type: ignore[call-arg]
    except ValidationError as error:  # Only switches and numbers can be wrong.
        first = error.errors()[0]
        form = "a whole number" if first["type"].startswith("int") else "on or off"
        raise InputError(f"SEABATTLE_{str(first['loc'][0]).upper()} must be {form}") from None
