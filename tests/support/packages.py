"""The folders of our own packages."""

from tests.support.cli import ROOT

PACKAGES = sorted(
    [*ROOT.glob("libs/*/seabattle_*"), *ROOT.glob("services/*/seabattle_*"), *ROOT.glob("infra/seabattle_*")]
)
