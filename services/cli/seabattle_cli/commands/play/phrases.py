"""What `play` says, in each language."""

from typing import NamedTuple

from seabattle_engine import CYRILLIC, LATIN


class Phrases(NamedTuple):
    letters: str
    welcome: str
    own: str
    enemy: str
    fire: str
    fire_salvo: str
    move_dutchman: str
    results: dict[str, str]
    you: str
    salvo: str
    may_have_moved: str
    counts: str
    large_counts: str
    other_alphabet: str
    no_such_cell: str
    too_far: str
    won: str
    lost: str
    drawn: str
    reasons: dict[str, str]
    # Where one is missing, the engine's own English message is used.
    mistakes: dict[str, str]


ENGLISH = Phrases(
    letters=LATIN,
    welcome="You play {rules} against {bot}. Type a cell like b7, or quit.",
    own="Your waters",
    enemy="{bot}'s waters",
    fire="Your shot: ",
    fire_salvo="Your salvo of {size} cells: ",
    move_dutchman="You are hit. Move the ship (right and down, like 3 -2), or press Enter to stay: ",
    results={"miss": "Miss", "hit": "Hit", "sunk": "Sunk"},
    you="You",
    salvo="{hits} hit",
    may_have_moved="{bot} may have moved its ship.",
    counts="A cell that you have fired at shows how many shots of its salvo hit.",
    large_counts="+ is 10 or more.",
    no_such_cell="{typed} is not on the board, which runs from {first} to {last}.",
    too_far="The whole ship must stay on the board: right by {left} to {right}, and down by {up} to {down}.",
    other_alphabet="{typed} is column {number}, which is {cell} on this board.",
    won="You win",
    lost="{bot} wins",
    drawn="Nobody wins",
    reasons={
        "fleet_destroyed": "the fleet is destroyed",
        "accuracy": "the hits are counted",
        "resigned": "by resignation",
        "crashed": "the bot crashed",
        "timeout": "the bot ran out of time",
        "illegal_commands": "the bot made too many illegal moves",
    },
    mistakes={
        "shift": "Type two numbers, like 3 -2, or nothing to stay.",
        "not_free": "A whole deck may not stand where a shot has fallen.",
    },
)

RUSSIAN = Phrases(
    letters=CYRILLIC,
    welcome="Вы играете в {rules} против {bot}. Введите клетку, например б7, или «выход».",
    own="Ваше поле",
    enemy="Поле {bot}",
    fire="Ваш выстрел: ",
    fire_salvo="Ваш залп (клеток: {size}): ",
    move_dutchman="В вас попали. Сдвиньте корабль (вправо и вниз, например 3 -2) или нажмите Enter: ",
    results={"miss": "Мимо", "hit": "Ранил", "sunk": "Убил"},
    you="Вы",
    salvo="попаданий: {hits}",
    may_have_moved="{bot} мог передвинуть корабль.",
    counts="В клетке, куда вы стреляли, показано число попаданий её залпа.",
    large_counts="+ значит 10 или больше.",
    no_such_cell="Клетки {typed} нет на поле: оно идёт от {first} до {last}.",
    too_far="Корабль должен остаться на поле: вправо от {left} до {right}, вниз от {up} до {down}.",
    other_alphabet="{typed}: это столбец {number}, на этом поле {cell}.",
    won="Вы победили",
    lost="Победил {bot}",
    drawn="Ничья",
    reasons={
        "fleet_destroyed": "флот потоплен",
        "accuracy": "по числу попаданий",
        "resigned": "партия сдана",
        "crashed": "бот сломался",
        "timeout": "у бота вышло время",
        "illegal_commands": "бот нарушал правила",
    },
    mistakes={
        "shift": "Введите два числа, например 3 -2, или ничего, чтобы остаться.",
        "cell": "Нужны буква и число, например б7. Буквы Ё и Й пропускаются.",
        "already_fired": "Сюда вы уже стреляли.",
        "wrong_salvo_size": "Нужно ровно столько разных клеток, сколько указано.",
        "not_free": "Уцелевшие палубы нельзя ставить туда, куда уже стреляли.",
    },
)
