"""What `seabattle play` shows of a salvo, and says of a cell that the board lacks."""

import re

import pytest


def played(cli, rules, *typed, lang="en"):
    stdin = "".join(f"{line}\n" for line in typed).encode()
    return cli.out("play", "random", "--rules", rules, "--seed", 1, "--lang", lang, stdin=stdin)


def rivals_row(said, number):
    """As it was last drawn while the game was live."""
    return re.findall(rf"(?m)^ ?{number}  .*  {number}  (.*)$", said)[-2].split()


def test_each_cell_of_a_salvo_shows_its_count(cli):
    salvos = [" ".join(f"{x}{y}" for x in "abcde") for y in range(1, 7)]
    said = played(cli, "salvo", *salvos)
    counts = re.findall(r"You, .*: (\d) hit", said)
    assert len(set(counts)) > 1
    assert [rivals_row(said, y) for y in range(1, 7)] == [[count] * 5 + ["."] * 5 for count in counts]
    assert "?" not in said and "how many shots of its salvo hit" in said


def test_a_count_of_two_digits_keeps_the_columns_straight(cli):
    rules = cli.write("broadside.toml", 'base = "salvo"\nshots = 80')
    said = played(cli, rules, " ".join(f"{x}{y}" for x in "abcdefgh" for y in range(1, 11)))
    assert re.search(r"You, .*: 1\d hit", said)
    assert rivals_row(said, 1) == ["+"] * 8 + ["."] * 2 and "+ is 10 or more" in said


@pytest.mark.parametrize(
    ("lang", "words"),
    [
        ("en", "{} is not on the board, which runs from A1 to J10."),
        ("ru", "Клетки {} нет на поле: оно идёт от А1 до К10."),
    ],
)
@pytest.mark.parametrize(("rules", "before"), [("traditional", ""), ("salvo", "1 ")])
def test_a_cell_off_the_board_gets_a_plain_message(cli, lang, words, rules, before):
    cells = ["z99", "a11", "k1", "a27", "99 z", "a0", "a1000", "я5", "щ-40", "b" + "9" * 30]
    own = before and {"en": "a", "ru": "а"}[lang] + before
    said = played(cli, rules, *(own + cell for cell in cells), lang=lang)
    answers = re.findall(r"(?m)^(?:Your s|Ваш [вз]).*: \n(.*)", said)
    assert answers[:-1] == [words.format(cell.upper()[:20]) for cell in cells]


@pytest.mark.slow
def test_a_shift_off_the_board_gets_a_plain_message(cli):
    typed = [line for x in "abcdefghij" for y in range(1, 21) for line in (f"{x}{y}", "99 0", "")]
    said = played(cli, "flying-dutchman", *typed)
    assert "The whole ship must stay on the board: right by " in said and "dx" not in said
