"""The manual's pages, read as Markdown."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
_MARKDOWN = MarkdownIt().enable("table")


@dataclass(frozen=True)
class Page:
    path: Path

    @cached_property
    def tokens(self):
        return _MARKDOWN.parse(self.path.read_text(encoding="utf-8"))

    def inline(self, kind):
        return [child for token in self.tokens for child in token.children or () if child.type == kind]

    def blocks(self, language):
        """Give the fenced examples in one language."""
        return [token.content for token in self.tokens if token.type == "fence" and token.info == language]

    @property
    def spans(self):
        """Give each text that stands between backticks."""
        return [token.content for token in self.inline("code_inline")]

    @property
    def code(self):
        """Give the spans, and each line of the shell examples without its comment."""
        lines = [line for block in self.blocks("sh") for line in block.splitlines()]
        return self.spans + [f" {line}".partition(" # ")[0].strip() for line in lines]


DOCS = [Page(path) for path in sorted((ROOT / "docs").glob("*.md"))]
# The developers' pages also name what is private or gone, so only their links are checked.
FOR_USERS = [Page(ROOT / "README.md"), *(page for page in DOCS if page.path.name != "architecture.md")]
ALL = [*(Page(path) for path in sorted(ROOT.glob("*.md"))), *DOCS]


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.path.name)


def sources(*patterns):
    """Give the product's files with such names."""
    folders = (ROOT / name for name in ("libs", "services", "infra"))
    return [path for folder in folders for pattern in patterns for path in sorted(folder.rglob(pattern))]
