"""What the command needs of a service, in order to run it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # An embedded match runs services too, and should not wait for FastAPI to load.
    from fastapi import APIRouter


class Service(ABC):
    @abstractmethod
    async def run(self) -> None:
        """Work until cancelled."""

    @abstractmethod
    def not_ready_reason(self) -> str | None:
        """Give what `/readyz` says that it waits for."""

    def routes(self) -> Sequence["APIRouter"]:
        """Give the service's own routes. The health routes are added for it."""
        return ()

    def refine_openapi(self, document: dict[str, Any]) -> None:  # noqa: B027
        """Add what its routes' signatures cannot say."""
