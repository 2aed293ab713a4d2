"""The routes that every service answers for those who run it."""

from collections.abc import Callable
from dataclasses import dataclass

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from seabattle_errors import NotFoundError

from .responses import problems, text_of


@dataclass
class Health:
    status: str


def health_routes(not_ready_reason: Callable[[], str | None], *, metrics_open: bool = True) -> APIRouter:
    routes = APIRouter(tags=["operations"])

    @routes.get("/healthz")
    async def alive() -> Health:
        """Answers while the process runs."""
        return Health("ok")

    @routes.get("/readyz", responses={503: {"model": Health, "description": "What it waits for"}})
    async def ready(response: Response) -> Health:
        """Whether the service has reached its servers."""
        waiting = not_ready_reason()
        response.status_code = 503 if waiting else 200
        return Health(waiting or "ok")

    @routes.get(
        "/metrics",
        response_class=Response,
        responses=text_of("text/plain", "Prometheus's text format") | problems(404),
    )
    async def metrics() -> Response:
        """Counters and gauges for Prometheus."""
        if not metrics_open:
            raise NotFoundError("the metrics are closed on this port")
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return routes
