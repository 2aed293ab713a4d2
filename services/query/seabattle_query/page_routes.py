"""The spectators' page, and the page that lists the API."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles

import seabattle_web

from .reference_page import reference_page

_FILES = Path(seabattle_web.__file__).with_name("static")


def page_routes() -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    routes.mount("/static", StaticFiles(directory=_FILES))

    @routes.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return FileResponse(_FILES / "index.html")

    @routes.api_route("/docs", methods=["GET", "HEAD"])
    async def docs(request: Request) -> Response:
        return HTMLResponse(reference_page(request.app.openapi()))

    return routes
