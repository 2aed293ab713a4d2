import pytest

from seabattle_cli.views.output import print_csv
from seabattle_errors import InputError
from seabattle_formats.roster import parse_roster

CLASS = {"anna": "Анна, 7Б", "boris": None}


@pytest.mark.parametrize(
    "text",
    [
        'anna,"Анна, 7Б"\nboris',
        'name,title\nAnna, "Анна, 7Б"\n\nboris,\n,\n',
        "sep=;\nName;Title;\nanna;Анна, 7Б;\nboris;;\n",
        "Класс 7Б\n\nФИО\tЛогин\nАнна,  7Б\tanna \n\tboris\n",
        '"title","name","mark"\n"Анна,\n7Б","anna",5\n,boris,4',
    ],
)
def test_a_roster_reads_the_same_as_any_spreadsheet_saves_it(text):
    assert parse_roster(text) == CLASS


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("anna\nАнна", "line 2: 'анна' cannot be a bot's name"),
        ("anna\nANNA", "line 2: anna is listed twice"),
        ("anna,Анна, 7Б", "line 1: there are 3 columns"),
        ('anna,"Анна\nboris,Борис\n', "a quote is opened"),
        ("name,title\n", "has 0"),
    ],
)
def test_a_bad_roster_is_told_where(text, problem):
    with pytest.raises(InputError, match=problem):
        parse_roster(text)


def test_text_never_becomes_a_formula(capfd):
    print_csv([["=1+1", " @a", "a;-b", "plain", -3]])
    assert capfd.readouterr().out == "'=1+1,' @a,a;'-b,plain,-3\r\n"
