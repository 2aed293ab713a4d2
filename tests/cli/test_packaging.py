"""The wheel, installed into a new environment and run from another folder."""

import ast
import shutil
import site
import subprocess
import sys
import tomllib
import venv
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.cli import ROOT
from tests.support.packages import PACKAGES

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture
def checkout(tmp_path_factory):
    """The files as they are now. The build leaves out what .gitignore names."""
    folder = tmp_path_factory.mktemp("checkout")
    for name in ("libs", "services", "infra"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return folder


def install_and_play(source, cli):
    environment = cli.folder / "environment"
    venv.create(environment, symlinks=True)
    (packages,) = environment.glob("lib/*/site-packages")
    subprocess.run([*PIP, "--python", environment / "bin/python", "install", "--no-deps", source], check=True)
    # The dependencies are borrowed. The editable install beside them is not, since its own .pth is not read.
    (packages / "borrowed.pth").write_text(site.getsitepackages()[0])
    cli.env["PATH"] = f"{environment / 'bin'}:{cli.env['PATH']}"
    found = subprocess.check_output(
        ["python", "-c", "import seabattle_cli as c; print(c.__file__)"], env=cli.env, text=True
    )
    assert Path(found.strip()).is_relative_to(environment)
    match = cli.spawn(
        "match", "random", "hunter", "--games", 4, "--json", program=[environment / "bin/seabattle"]
    )
    assert cli.finish(match)["games"] == 4


@pytest.mark.slow
def test_the_wheel_has_every_file_and_plays(checkout, cli):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", cli.folder, checkout], check=True)
    (wheel,) = cli.folder.glob("*.whl")
    ours = {
        str(path.relative_to(package.parent))
        for package in PACKAGES
        for path in package.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(wheel) as archive:
        assert ours <= set(archive.namelist())
    install_and_play(wheel, cli)


def test_every_package_that_we_import_is_declared():
    imported = set()
    for path in (path for package in PACKAGES for path in package.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    imported -= {*sys.stdlib_module_names, *(package.name for package in PACKAGES)}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = project["dependencies"] + project["optional-dependencies"]["envs"]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    installed = packages_distributions()
    assert "aiormq" in imported
    assert [name for name in imported if not declared & set(map(canonicalize_name, installed[name]))] == []
