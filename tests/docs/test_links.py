"""Every link into the repository leads somewhere."""

import re
from itertools import pairwise
from urllib.parse import urlsplit

from tests.docs.manual import ALL, DOCS, ROOT, Page, each_of, sources


def anchors(page):
    """Give the anchors that GitHub makes of a page's headings."""
    headings = [text.content for opening, text in pairwise(page.tokens) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    targets = [token.attrs["href"] for token in page.inline("link_open")]
    targets += [token.attrs["src"] for token in page.inline("image")]
    return [target for target in targets if not urlsplit(target).scheme]


def resolves(link, start):
    name, _, anchor = link.partition("#")
    file = start.parent / name if name else start
    return file.exists() and (not anchor or anchor in anchors(Page(file)))


@each_of(ALL)
def test_its_links_resolve(page):
    assert [link for link in links(page) if not resolves(link, page.path)] == []


def test_the_readme_leads_to_every_page():
    listed = {link.partition("#")[0] for link in links(Page(ROOT / "README.md"))}
    assert {f"docs/{page.path.name}" for page in DOCS} - listed == set()


def test_the_pages_that_comments_name_exist():
    files = [*sources("*.py", "*.js", "*.service", "*.yml"), ROOT / "docker-compose.yml"]
    named = [
        (file, link)
        for file in files
        for link in re.findall(r"\bdocs/[\w-]+\.md(?:#[\w-]+)?", file.read_text(encoding="utf-8"))
    ]
    assert named
    assert [(file, link) for file, link in named if not resolves(link, ROOT / "README.md")] == []
