"""Settings, from the environment or a folder of secrets."""

import os
import re
from pathlib import Path

from pydantic import SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from seabattle_errors import InputError
from seabattle_protocol.signing import Signer
from seabattle_service.timings import read_timings
from seabattle_stack import files

KEY_FILE, _TOKEN_FILE, _PSEUDONYM_FILE = "signing.key", "organiser.token", "pseudonym.key"
# A home may have others' files too, which keep their rights.
_OURS = re.compile(r"arena\.db.*|builds|runs|stack|served\..*|(signing|organiser|pseudonym)\..*")


def _private_home(home: Path) -> Path:
    """Make it, or else take others' rights away from what we keep there."""
    for path in files.make_folder(home).iterdir():
        if _OURS.fullmatch(path.name):
            files.make_private(path)
    return home


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SEABATTLE_", env_ignore_empty=True)

    home: Path = Path("~/.seabattle")
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    management_url: str | None = None
    public_broker: str | None = None
    api_url: str | None = None
    arena_url: SecretStr | None = None
    signing_key: SecretStr | None = None
    organiser_token: SecretStr | None = None
    guests: bool = True
    metrics: bool = True
    worker_token: SecretStr | None = None
    hand_in_rules: str | None = None
    sandbox_memory_mb: int | None = None
    sandbox_processes: int | None = None
    sandbox_scratch_mb: int | None = None
    sandbox_build_seconds: int | None = None
    sandbox_built_ins: bool | None = None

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

    def signer(self) -> Signer:
        return Signer(bytes.fromhex(self.signing_seed()))

    def existing_signer(self) -> Signer | None:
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
