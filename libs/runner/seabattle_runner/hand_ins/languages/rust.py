"""Rust: a crate that rustc builds alone, or one that needs Cargo."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import Any

from seabattle_errors import InputError

from ..bounds import Files
from ..paths import listed, shown
from ..tomls import toml_in
from .candidates import C_NOISE, Candidate, evidence_of_mains, setting, text_of, without_main

_MAIN = re.compile(r"\bfn\s++main\s*+\(")
# Only the worker knows if a later one is too new.
_EDITION = re.compile(r"2015|2018|2021|202[4-9]|20[3-9]\d")


def candidates(files: Files) -> Iterator[Candidate]:
    sources = {path: data for path, data in files.items() if path.endswith(".rs")}
    mains = {
        path
        for path, data in sources.items()
        if posixpath.basename(path) != "build.rs" and _MAIN.search(C_NOISE.sub(" ", text_of(data)))
    }
    for path, evidence in evidence_of_mains(sources, mains).items():
        yield Candidate("rust", path, evidence)
    if sources and not mains:
        yield without_main("rust", sources, "fn main()")


def entry_and_edition(files: Files, root: str) -> tuple[str, str]:
    """Give the entry and the edition of the crate whose `main` is in `root`."""
    parts = root.split("/")
    above = ("/".join([*parts[:depth], "Cargo.toml"]) for depth in reversed(range(len(parts))))
    manifests = [path for path in above if path in files]
    if not manifests:
        return root, "2021"
    manifest, folder = manifests[0], manifests[0].removesuffix("Cargo.toml")
    table = toml_in(manifest, files[manifest])[1]
    edition = _table(table, "package").get("edition", "2015")
    if isinstance(edition, dict):
        workspace = _table(toml_in(manifests[-1], files[manifests[-1]])[1], "workspace")
        edition = _table(workspace, "package").get("edition", "2021")
    if not _EDITION.fullmatch(str(edition)):
        raise InputError(f'{shown(manifest)} has an unknown edition; write edition = "2021"')
    crates = _table(table, "dependencies") | _table(table, "build-dependencies")
    fetched = [name for name in crates if "path" not in _table(crates, name)]
    if fetched and not files.keys() & {f"{folder}.cargo/config.toml", f"{folder}.cargo/config"}:
        raise InputError(
            f"{shown(manifest)} depends on {listed(fetched)}, but the arena cannot fetch crates; do without "
            "them, or run `cargo vendor`, put what it prints in .cargo/config.toml, and hand in vendor/ too"
        )
    needs_cargo = (
        crates
        or table.keys() & {"lib", "features"}
        or files.keys() & {f"{folder}src/lib.rs", f"{folder}build.rs"}
        or any(b'env!("CARGO_' in data for path, data in files.items() if path.endswith(".rs"))
    )
    if not needs_cargo:
        return root, str(edition)
    others = [path for path in files if path.startswith(f"{folder}src/bin/") and path != root]
    if folder or others or (root.startswith("src/bin/") and "src/main.rs" in files):
        name = _table(table, "package").get("name", "bot") if root.endswith("src/main.rs") else parts[-1][:-3]
        build = f"cargo build --release --offline --manifest-path {shlex.quote(manifest)} --target-dir target"
        lines = [setting("build", build), setting("run", f"target/release/{shown(str(name))}")]
        problem = f"{shown(manifest)} needs Cargo, and is not at the top or has several programs"
        raise InputError("\n  ".join([f"{problem}; add a bot.toml with", *lines, 'language = "rust"']))
    return manifest, str(edition)


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    return found if isinstance(found := table.get(key), dict) else {}
