"""The spectators' page, and the viewer of the API."""

import json
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse, HTMLResponse
from fastapi.staticfiles import StaticFiles

import seabattle_web

_FILES = Path(seabattle_web.__file__).with_name("static")
# Swagger UI needs inline styles and strings as markup, so a flaw in it could run a script, and on the arena's
# origin that script would act as whoever is signed in. `sandbox` gives the viewer an origin of its own, with
# no cookies, and it may make no request. So the document comes inside the page, and no route can be tried.
_VIEWER_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
_VIEWER = """<!doctype html><html lang="en"><meta charset="utf-8"><title>The seabattle API</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="static/icon.svg">
<link rel="stylesheet" href="swagger/swagger-ui.css">
<main><noscript>This page needs JavaScript. See <a href="openapi.json">openapi.json</a>.</noscript></main>
<script type="application/json" id="openapi">{}</script>
<script src="swagger/swagger-ui-bundle.js"></script><script src="static/docs.js"></script></html>"""


def page_routes() -> APIRouter:
    routes = APIRouter(include_in_schema=False)
    routes.mount("/static", StaticFiles(directory=_FILES))
    routes.mount("/swagger", StaticFiles(packages=[("fastapi_swagger", "resources")]))

    @routes.api_route("/", methods=["GET", "HEAD"])
    async def page() -> Response:
        return FileResponse(_FILES / "index.html")

    @routes.api_route("/docs", methods=["GET", "HEAD"])
    async def docs(request: Request) -> Response:
        document = json.dumps(request.app.openapi()).replace("<", "\\u003c")
        return HTMLResponse(_VIEWER.format(document), headers={"content-security-policy": _VIEWER_POLICY})

    return routes
