"""A service declares its routes, and the rest is done for it."""

from dataclasses import dataclass

import httpx
import pytest
from fastapi import APIRouter, Response

from seabattle_errors import CommandError, ConflictError, InputError, LoginError
from seabattle_query.service import QueryService
from seabattle_service.base import Service
from seabattle_service.server import application
from seabattle_store.database import StoreError
from tests.support.rig import arena_over, scratch_database

FAILURES = {
    "input": InputError("too many"),
    "conflict": ConflictError("it is paused already"),
    "login": LoginError("wrong password"),
    "store": StoreError("cannot use Postgres at db.internal"),
    "command": CommandError("cannot write /srv/arena"),
}


@dataclass
class Note:
    text: str


class Notes(Service):
    async def run(self):
        pass

    def not_ready_reason(self):
        return None

    def routes(self):
        routes = APIRouter()

        @routes.post("/api/notes", status_code=201)
        async def add(note: Note) -> Note:
            return note

        @routes.delete("/api/notes/{failure}", status_code=204)
        async def fail(failure: str) -> Response:
            raise FAILURES[failure]

        return [routes]


@pytest.fixture
async def client():
    async with scratch_database() as database:
        app = application([Notes(), QueryService(arena_over(database))], lambda: None)
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://arena") as client:
            yield client


async def test_routes_of_any_method_are_served_and_listed_beside_the_page(client):
    assert (await client.post("/api/notes", json={"text": "hi"})).json() == {"text": "hi"}
    listed = (await client.get("/docs")).text
    assert '"/api/notes"' in listed and '"/api/notes/' in listed
    for path in ("/healthz", "/", "/static/paper.css"):
        response = await client.get(path)
        assert response.is_success and "default-src 'none'" in response.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("failure", "status", "detail", "header"),
    [
        ("input", 422, "too many", "content-type"),
        ("conflict", 409, "it is paused already", "content-type"),
        ("login", 401, "wrong password", "www-authenticate"),
        ("store", 503, "the database is out of reach; try again", "retry-after"),
        ("command", 500, "the arena could not do this; its log says why", "content-type"),
    ],
)
async def test_an_error_gets_its_status_and_tells_nothing_of_the_machine(
    client, failure, status, detail, header
):
    response = await client.delete(f"/api/notes/{failure}")
    assert (response.status_code, response.json()["detail"]) == (status, detail)
    assert header in response.headers


async def test_each_refusal_has_a_code(client):
    answers = [await client.delete("/api/notes/conflict"), await client.post("/api/notes", json={})]
    assert [(one.json()["code"], one.json()["values"]) for one in answers] == [
        ("conflict", {}),
        ("invalid", {}),
    ]
