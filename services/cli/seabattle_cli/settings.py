"""Settings, from the environment or a folder of secrets."""

import os
import re
from pathlib import Path

from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from seabattle_errors import InputError
from seabattle_protocol.signing import Signer
from seabattle_stack import files


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SEABATTLE_", env_ignore_empty=True)

    home: Path = Path("~/.seabattle")
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    management_url: str | None = None
    public_broker: str | None = None
    api_url: str | None = None
    signing_key: SecretStr | None = None

    @property
    def folder(self) -> Path:
        folder = self.home.expanduser().absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def signing_seed(self) -> str:
        path = self.home / "signing.key"
        if self.signing_key:
            seed, source = self.signing_key.get_secret_value().strip(), "SEABATTLE_SIGNING_KEY"
        else:
            with files.locked(self.folder / "signing.lock"):
                seed, source = files.secret(self.folder / path.name), str(path)
        if not re.fullmatch("[0-9a-fA-F]{64}", seed):
            raise InputError(f"{source} must be 64 hex digits")
        return seed

    def signer(self) -> Signer:
        return Signer(bytes.fromhex(self.signing_seed()))


def read_settings() -> Settings:
    secrets = os.environ.get("SEABATTLE_SECRETS_DIR") or None
    if secrets and not Path(secrets).is_dir():
        raise InputError(f"SEABATTLE_SECRETS_DIR names {secrets}, which is not a folder")
    return Settings(_secrets_dir=secrets)  # type: ignore[call-arg]
