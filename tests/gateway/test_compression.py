"""What goes compressed, and what must not."""

import gzip

import httpx
import pytest

from tests.support.sockets import Socket
from tests.support.waiting import until

STYLES = "/static/paper.css"


def fetch(url, accepts="gzip", **headers):
    """The response, and its body as it was sent."""
    with httpx.stream(
        "GET", url, headers={"accept-encoding": accepts} | headers, trust_env=False
    ) as response:
        return response, b"".join(response.iter_raw())


def is_plain(url):
    """Of an answer that is long enough to be compressed."""
    response, body = fetch(url)
    assert (response.is_success and len(body) > 1024) or "content-encoding" in response.headers
    return "content-encoding" not in response.headers


@pytest.fixture(scope="module")
def match(served):
    report = served.cli.json("match", "random", "hunter", "--games", 8, "--arena", served.organiser_url)
    until(lambda: len(served.json("/api/games", tournament=report["id"], live=False)["games"]) == 8)
    served.get(f"/api/streams/{report['id']}/export?proofs=true").raise_for_status()
    return report["id"]


@pytest.fixture(scope="module")
def students(served):
    """The answer to adding a class."""
    people = [{"name": f"student{number}"} for number in range(40)]
    return httpx.post(f"{served.organiser_url}/api/contest/students", json=people, trust_env=False)


def test_exports_lists_and_the_page_are_the_same_but_smaller(served, match, students):
    public = [
        *(f"/api/{kind}/{match}/export" for kind in ("tournaments", "streams")),
        *(f"/api/games/{match}-1/export", f"/api/games?tournament={match}", "/api/contests/main/export"),
        *("/log/tile/entries/000.p/8", "/openapi.json", STYLES),
    ]
    private = ["/api/contest/gradebook", "/api/contest/accounts"]
    for url in [served.url + path for path in public] + [served.organiser_url + path for path in private]:
        (plain, text), (packed, data) = fetch(url, "identity"), fetch(url)
        assert plain.is_success and "content-encoding" not in plain.headers, url
        assert packed.headers.get("content-encoding") == "gzip", url
        assert gzip.decompress(data) == text and len(data) < len(text)
        assert plain.headers["vary"] == packed.headers["vary"] == "Accept-Encoding"


@pytest.mark.parametrize(
    ("accepts", "coding"),
    [
        *((yes, "gzip") for yes in ("br, GZIP", "gzip;q=0.001", "*", "gzip, *;q=0")),
        *((no, None) for no in ("", "br", "gzip;q=0", "*, gzip ; q=0.0", "*;q=0")),
    ],
)
def test_the_client_chooses(served, accepts, coding):
    assert fetch(served.url + STYLES, accepts)[0].headers.get("content-encoding") == coding


def test_a_files_tag_and_ranges_are_of_its_plain_bytes(served):
    url = served.url + STYLES
    (plain, text), tag = fetch(url, "identity"), fetch(url)[0].headers["etag"]
    assert tag == f"W/{plain.headers['etag']}"
    unchanged, _ = fetch(url, **{"if-none-match": tag})
    assert (unchanged.status_code, unchanged.headers["vary"]) == (304, "Accept-Encoding")
    assert fetch(url, range="bytes=10-")[1] == text[10:]
    assert fetch(url, range="bytes=10-", **{"if-range": tag})[0].status_code == 200


def test_live_streams_and_hashes_go_as_they_are(served, match):
    assert is_plain(f"{served.url}/api/games/{match}-1/stream")
    hashes, data = fetch(f"{served.url}/log/tile/0/000.p/8")
    assert len(data) == 8 * 32 and "vary" not in hashes.headers


def test_passwords_and_the_sign_up_link_are_never_compressed(served, students):
    assert len(students.json()["passwords"]) == 40 and "content-encoding" not in students.headers
    assert is_plain(f"{served.organiser_url}/api/contest/students")


def test_nor_is_a_players_own_view(served, laptop):
    name, password = served.add_account()
    with Socket(own := served.url_as(name, password)) as bot:
        bot.hello()
        laptop.spawn("match", f"@{name}", "random", "--games", 1, "--arena", served.organiser_url)
        prompt = bot.hears(want="place_fleet")
        bot.answer(prompt, units=served.json("/api/rules/traditional/fleet")["units"])
        bot.hears(want="fire")
        for route in ("events", "export"):
            path = f"/api/games/{prompt['game']}/{route}"
            assert b'"salt"' in fetch(own + path)[1] and is_plain(own + path)
            assert not is_plain(served.url + path)
