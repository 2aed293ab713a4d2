import importlib
import pkgutil

import pytest

from seabattle_engine import Fault, RulesError
from seabattle_errors import ConflictError, NotFoundError, SeabattleError, codes_of
from seabattle_store.migrate import NewerSchemaError, SchemaError
from tests.support.packages import PACKAGES

# Importing these runs them.
PROGRAMS = ("__main__", "migrations", "starters")


def our_errors():
    for package in PACKAGES:
        for found in pkgutil.walk_packages([str(package)], f"{package.name}."):
            if not set(found.name.split(".")) & set(PROGRAMS):
                importlib.import_module(found.name)
    kinds = [BaseException]
    for kind in kinds:
        kinds += type.__subclasses__(kind)
    return {kind for kind in kinds if kind.__module__.startswith("seabattle_")}


def test_every_error_of_ours_has_the_one_root():
    errors = our_errors()
    assert {Fault, SchemaError} < errors
    assert [kind for kind in errors if not issubclass(kind, SeabattleError)] == []


def test_no_error_of_ours_has_a_second_base():
    assert [kind for kind in our_errors() if len(kind.__bases__) > 1] == []


@pytest.mark.parametrize(
    ("error", "codes"),
    [
        (RulesError(), (2, 422)),
        (NotFoundError.named("game", "g-1"), (2, 404)),
        (ConflictError(), (2, 409)),
        (SchemaError(), (1, 503)),
        (NewerSchemaError(), (1, 500)),
    ],
)
def test_an_error_has_the_codes_of_its_nearest_base(error, codes):
    assert codes_of(error) == codes
