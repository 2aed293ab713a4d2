import pytest

from seabattle_errors import InputError
from seabattle_tournaments.plans import read_tournament

CUP = """title = "Осенний кубок"
format = "round-robin"
rules = ["traditional", "salvo:shots=3"]
games = 2
move_ms = 1000
bots = [
  "hunter",
  "hunter",
  "@alice",
]
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "cup.toml").write_bytes(text.encode(encoding))
    return read_tournament(tmp_path / "cup.toml", lambda: "secret")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_as_people_save_and_type_it_means_the_same(tmp_path, encoding):
    typed = CUP.replace("round-robin", "Round Robin").replace("salvo", "Salvo").replace("move_ms", "Move-MS")
    clean = read(tmp_path, CUP)
    assert read(tmp_path, typed.replace("hunter", "Hunter").replace("\n", "\r\n"), encoding) == clean
    assert [player.name for player in clean.setup.players] == ["hunter", "hunter-2", "alice"]


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ("games", "gmaes", "line 4: unknown key 'gmaes'; did you mean games?"),
        ("round-robin", "round-robbin", "line 2: .* did you mean round-robin?"),
        ("round-robin", "swiss", "1 to 3 rounds"),
        ("salvo:", "slavo:", "line 3: .* did you mean salvo?"),
        ("games = 2", "games = 0", "line 4: games goes from 1"),
        ("games = 2", "games = 2.5", "line 4: games must be a whole number"),
        ("games = 2", "games = 900000", "1,000,000 games"),
        ('"@alice"', '"hunetr"', "line 9: .* did you mean hunter?"),
        ("games = 2", 'bye = "half"', "line 4: bye is for swiss only"),
        ("games = 2", 'on_broken = "forfiet"', "line 4: .* did you mean forfeit?"),
        ('"hunter"', '"@alice"', "@alice is entered twice"),
        ('"round-robin"', "“round-robin”", "line 2: use straight quotes"),
        ('"round-robin"', "round-robin", r"line 2.*straight quotes"),
        ("Осенний", "\\u001b[2J", "line 1: a title is one line"),
    ],
)
def test_a_mistake_is_named_with_its_place(tmp_path, right, wrong, problem):
    with pytest.raises(InputError, match=problem):
        read(tmp_path, CUP.replace(right, wrong, 1))


@pytest.mark.parametrize(("written", "bye"), [("", "half"), ('bye = "full"', "full")])
def test_a_swiss_bye_scores_as_draws_unless_the_file_says_otherwise(tmp_path, written, bye):
    assert read(tmp_path, CUP.replace('"round-robin"', f'"swiss"\nrounds = 1\n{written}')).setup.bye == bye
