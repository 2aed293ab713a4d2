"""Public names that say nothing of their owners, and are easy to say."""

import hmac
from collections.abc import Container
from random import Random, SystemRandom

_ADJECTIVES = """
    able agile alert amber ample azure bold brave breezy bright brisk calm candid cheery civil clear clever
    cobalt cool coral cosmic cosy crisp curious dapper daring deft eager early earnest easy fair famous fancy
    fast festive fine firm fleet frank free fresh frosty gallant gentle glad golden grand green handy happy
    hardy hearty honest humble indigo ivory jade jolly jovial keen kind lively loyal lucid lucky lunar mellow
    merry mighty mild misty modest neat nimble noble olive patient plucky polar polite proud quick quiet
    rapid ready regal robust royal ruby sandy scarlet serene sharp shiny silent silver sleek smart snowy
    solar solid speedy steady stormy sturdy sunny super swift tidy true trusty upbeat valiant velvet violet
    vivid warm wavy windy wise witty zesty
""".split()  # noqa: SIM905
_ANIMALS = """
    albatross alpaca antelope badger beaver beluga bison bobcat condor cougar coyote crane cricket curlew
    deer dingo dolphin dove eagle egret elk falcon ferret finch flamingo fox gannet gazelle gecko gibbon
    giraffe gopher grebe gull hare hawk hedgehog heron ibex ibis iguana impala jaguar jay kestrel kite kiwi
    koala lark lemur leopard lion llama lobster lynx macaw magpie mallard manta marlin marmot marten meerkat
    mink moose narwhal newt ocelot octopus orca oriole oryx osprey otter owl panda panther parrot pelican
    penguin petrel pike plover pony puffin puma quail rabbit raccoon raven robin salmon seal shark sparrow
    squid squirrel starling stork swallow swan tapir tern tiger toucan trout tuna turtle walrus wolf wombat
    wren yak zebra
""".split()  # noqa: SIM905


def new_pseudonym(taken: Container[str], secret: str | None = None) -> str:
    """Draw one such as `brisk-otter`. In an arena that has used most of them up, it gets a third word.

    The same `secret` tries the same names in the same order.
    """
    draw, name = (Random(secret) if secret else SystemRandom()).choice, ""
    for tries in range(1000):
        name = "-".join([*(draw(_ADJECTIVES) for _ in range(1 if tries < 10 else 2)), draw(_ANIMALS)])
        if name not in taken:
            break
    return name


def is_pseudonym(name: str) -> bool:
    *adjectives, animal = name.split("-")
    return bool(adjectives) and animal in _ANIMALS and all(word in _ADJECTIVES for word in adjectives)


def pseudonym_for(person: str, secret: str) -> str:
    """Give the same one for the same person and secret. Its number keeps it apart from any account's."""
    drawn = int.from_bytes(hmac.digest(secret.encode(), person.encode(errors="replace"), "sha256"))
    drawn, adjective = divmod(drawn, len(_ADJECTIVES))
    drawn, animal = divmod(drawn, len(_ANIMALS))
    return f"{_ADJECTIVES[adjective]}-{_ANIMALS[animal]}-{100 + drawn % 900}"
