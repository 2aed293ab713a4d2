import csv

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
    assert {student.name: student.title for student in parse_roster(text).students} == CLASS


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


def test_what_a_roster_says_of_people_is_kept_for_the_organiser(cli):
    roster = cli.write(
        "moodle.csv",
        "Имя,Фамилия,Индивидуальный номер,Адрес электронной почты\nАда,Квилл,77,ada@school.example",
    )
    (row,) = csv.DictReader(cli.out("bot", "add", "--from", roster).lstrip("\ufeff").splitlines())
    private = {"roster_id": "77", "full_name": "Ада Квилл", "email": "ada@school.example"}
    assert row.items() >= private.items() and row["url"].startswith(f"http://ada:{row['password']}@")
    (listed,) = cli.json("bot", "list")["bots"]
    assert listed.items() >= (private | {"name": "ada", "title": None}).items()
    namesake = cli.write("other.csv", "username,ID number\nboris,5\nada,78")
    assert "id 77" in cli.error("bot", "add", "--from", namesake)
    assert len(cli.json("bot", "list")["bots"]) == 1


def test_a_column_is_chosen_where_two_could_be_meant(cli):
    roster = cli.write("class.csv", "github,username,group\nada,aq1,7B")
    assert all(
        word in cli.error("bot", "add", "--from", roster) for word in ("github", "username", "--name-column")
    )
    (made,) = cli.json("bot", "add", "--from", roster, "--name-column", "username", "--title-column", 3)[
        "bots"
    ]
    assert (made["name"], made["title"]) == ("aq1", "7B")


def test_text_never_becomes_a_formula(capfd):
    print_csv([["=1+1", " @a", "a;-b", "plain", -3]])
    assert capfd.readouterr().out == "'=1+1,' @a,a;'-b,plain,-3\r\n"
