import pytest

from seabattle_engine import (
    Fault,
    Fire,
    FireSalvo,
    GameFinished,
    MoveDutchman,
    OutOfTurnError,
    PlaceFleet,
    Resign,
    board_rows,
    check_fleet,
    decide,
    evolve,
    legal_shifts,
    new_game,
    parse_cell,
    ruleset,
    ruleset_from_toml,
    seen_by,
)

SMALL = "width = 4\nheight = 3\nfleet = [{size = 2}, {size = 1}]\n"
DUTCHMAN = "a1 b1 b2 c3 d3 e3 f3 g3"


def cells(text):
    return tuple(map(parse_cell, text.split()))


def fleet(text):
    return tuple(map(cells, text.split(",")))


class Given:
    """A game in which both players have the same fleet."""

    def __init__(self, rules, units):
        self.game = self.public = new_game(rules)
        for seat in (0, 1):
            self.do(seat, PlaceFleet(fleet(units)))

    def do(self, seat, command):
        events = decide(self.game, seat, command)
        for event in events:
            self.game = evolve(self.game, event)
            self.public = evolve(self.public, seen_by(event, None))
        return events[0]

    def fire(self, text):
        aim = cells(text)
        return self.do(self.game.shooter, FireSalvo(aim) if self.game.rules.shots > 1 else Fire(aim[0]))

    def rows(self, game, seat):
        return " ".join(board_rows(game.rules, game.boards[seat]))


def small(extra=""):
    return Given(ruleset_from_toml(SMALL + extra), "a1 b1, d3")


def test_a_hit_earns_another_shot_and_a_miss_passes_the_turn():
    given = small()
    assert (given.fire("a1").result, given.game.shooter) == ("hit", 0)
    assert (given.fire("b1").size, given.game.shooter) == (2, 0)
    assert (given.fire("a2").result, given.game.shooter) == ("miss", 1)
    assert given.rows(given.public, 1) == "##.. o... ...."
    assert given.rows(given.game, 1) == "##.. o... ...S"


def test_where_ships_may_touch_only_the_sinking_shot_is_a_wreck():
    given = small('touching = "anywhere"')
    given.fire("a1"), given.fire("b1")
    assert given.rows(given.public, 1) == "x#.. .... ...."


def test_the_third_strike_loses():
    given = small()
    given.fire("a1")
    assert [given.fire(cell).secret.code for cell in ("a1", "e1")] == ["already_fired", "off_board"]
    assert given.game.outcome is None
    assert given.do(0, MoveDutchman((0, 0))).secret.code == "wrong_command"
    assert given.game.outcome == GameFinished(1, "illegal_commands")


def test_a_player_may_resign_out_of_turn_but_not_fire():
    given = small()
    with pytest.raises(OutOfTurnError):
        given.do(1, Fire((0, 0)))
    assert given.do(1, Resign()) == GameFinished(0, "resigned")


def test_a_salvo_tells_the_count_alone():
    given = small("shots = 3")
    assert given.fire("a1 b1 c1").hits == 2
    assert given.rows(given.public, 1) == "???. .... ...."
    assert given.rows(given.game, 1) == "##o. .... ...S"


def test_equal_hits_go_to_whoever_led_last():
    given = small("shots = 3")
    for salvo in ("a1 a2 a3", "a1 b1 a3", "b1 d3 c1"):
        given.fire(salvo)
    assert given.game.outcome is None, "the round is not over"
    given.fire("d3 c1 c2")
    assert given.game.outcome == GameFinished(1, "accuracy", tiebreak=True)


def test_the_last_salvo_takes_all_that_is_left():
    given = small("shots = 5")
    for salvo in ("a2 a3 b2 b3 c1", "c2 c3 d1 d2 a1"):
        given.fire(salvo), given.fire(salvo)
    assert given.fire("b1 d3").hits == 2


def test_the_dutchman_carries_its_lost_deck():
    given = Given(ruleset("flying-dutchman"), DUTCHMAN)
    given.fire("a1")
    assert (given.game.wants(0), given.game.wants(1)) == (None, "move_dutchman")
    assert (0, 0) in legal_shifts(given.game.rules, given.game.boards[1])
    assert given.do(1, MoveDutchman((-1, 0))).secret.code == "off_board"
    given.do(1, MoveDutchman((0, 5)))
    given.fire("t20")
    assert given.fire("a6").result == "miss"
    given.fire("t19")
    assert given.fire("b6").result == "hit"


@pytest.mark.parametrize(
    ("units", "message"),
    [
        ("a1 b1, c2", "the units at A1-B1 and C2 touch at a corner; leave a free cell between them"),
        ("a1 c1, d3", "the ship at A1 C1 must be a straight line"),
        ("a1 a1, d3", "names a cell twice"),
        ("a1 b1", "the fleet needs 1 of size 1, and has 0"),
        ("a1 b1 c1, d3", "has 3 cells, but the fleet's sizes are 1, 2"),
        ("a1 b1, e3", "E3 is off the board"),
    ],
)
def test_an_illegal_fleet_is_told_why(units, message):
    with pytest.raises(Fault, match=message):
        check_fleet(ruleset_from_toml(SMALL), fleet(units))


@pytest.mark.parametrize(
    "unit", ["a1 b1 b2 b3 c3 d3 e3 f3", "a1 b1 c2 d2 e3 f3 g4 h4", "a1 b1 b2 c3 d3 e3 f3 h3"]
)
def test_a_dutchman_needs_a_row_a_column_and_a_diagonal_all_joined(unit):
    with pytest.raises(Fault, match="diagonal link"):
        check_fleet(ruleset("flying-dutchman"), fleet(unit))
