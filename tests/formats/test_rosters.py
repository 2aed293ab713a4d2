from contextlib import suppress

import pytest

from seabattle_errors import InputError
from seabattle_formats.roster import ROSTER_BOTS, Columns, Student, account_name_from, parse_roster
from seabattle_formats.text import decoded
from seabattle_protocol.names import check_name, check_title
from tests.limits.test_fuzzing import MUTATIONS, mutations

MOODLE = """\
"First name","Last name","ID number","Email address",Groups
Vera,Gull,5501,vgull@example.org,"Tuesday, late"
Ivan,Skua,5502,Ivan.Skua@example.org,
"""
RUSSIAN_MOODLE = """\
Имя;Фамилия;"Индивидуальный номер";"Адрес электронной почты";Группы
Вера;Чайкина;5501;vgull@example.org;7Б
Общее среднее;;;;
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Bot (204)
,,,,,Manual Posting
    Points Possible,,,,,20.00
"Gull, Vera",31,5501,vgull,Games 1,18.00
"Skua, Ivan, Jr.",32,5502,iskua@example.org,Games 1,
"Student, Test",40,,77c1,Games 1,
"""
FORMS = """\
Timestamp,Email Address,Your name,What is your bot's name?,Comments
11/13/2026 18:00:00,vgull@example.org,Vera,Sea Wolf,"one line,
and another"
11/13/2026 9:30:00,iskua@example.org,Ivan,squid,
11/13/2026 9:00:00,VGull@example.org,Vera,draft,
"""
RUSSIAN_FORMS = """\
Отметка времени,Фамилия и имя,Как зовут вашего бота?
01.11.2026 9:00:00,Чайкина Вера,Черновик
02.11.2026 9:00:00,Вера Чайкина,Морской волк
"""
CLASSROOM = """\
"identifier","github_username","github_id","name"
"u5501","VeraGull","9001","Vera Gull"
"u5502","iskua","9002",""
"""
EXPORTS = {
    "moodle": (
        MOODLE,
        Student("vgull", None, "5501", "Vera Gull", "vgull@example.org"),
        Student("ivan-skua", None, "5502", "Ivan Skua", "Ivan.Skua@example.org"),
    ),
    "russian moodle": (RUSSIAN_MOODLE, Student("vgull", None, "5501", "Вера Чайкина", "vgull@example.org")),
    "canvas": (
        CANVAS,
        Student("vgull", None, "31", "Vera Gull"),
        Student("iskua", None, "32", "Ivan Skua Jr.", "iskua@example.org"),
    ),
    "forms": (
        FORMS,
        Student("sea-wolf", None, None, "Vera", "vgull@example.org"),
        Student("squid", None, None, "Ivan", "iskua@example.org"),
    ),
    "russian forms": (RUSSIAN_FORMS, Student("morskoy-volk", full_name="Вера Чайкина")),
    "classroom": (
        CLASSROOM,
        Student("veragull", None, "u5501", "Vera Gull"),
        Student("iskua", None, "u5502"),
    ),
    "usernames": ("username,full name\nvgull,Vera Gull\n", Student("vgull", full_name="Vera Gull")),
    "addresses": (
        "vgull@example.org,Vera Gull\n",
        Student("vgull", full_name="Vera Gull", email="vgull@example.org"),
    ),
}


def titles(text, **chosen):
    return {student.name: student.title for student in parse_roster(text, Columns(**chosen)).students}


@pytest.mark.parametrize("site", EXPORTS)
def test_an_export_gives_its_people_and_no_title(site):
    text, *students = EXPORTS[site]
    assert parse_roster(text).students == students


def test_the_organiser_is_told_what_was_read_and_what_was_not():
    assert parse_roster(CANVAS).notes == [
        "Read 'SIS Login ID' as the account, 'Student' as the full name, 'ID' as the id.",
        "Skipped line 2: 'Manual Posting' is not a person.",
        "Skipped line 3: 'Points Possible' is not a person.",
        "Skipped line 6: it is Canvas's test student.",
    ]
    assert "Skipped line 5: the same person answered later, on line 2." in parse_roster(FORMS).notes
    assert parse_roster("login,full name\nvera,Vera Gull").notes[0].count("as the public title") == 1
    assert parse_roster("name,title\nvera,Sea Wolf").notes == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('vera,"Вера, 7Б"\n# away\nIvan', {"vera": "Вера, 7Б", "ivan": None}),
        ("sep=;\nName;Title;\nvera;Вера, 7Б;\n", {"vera": "Вера, 7Б"}),
        ("Класс 7Б\n\nФИО\tЛогин\nВера  Чайкина\tvera \n", {"vera": "Вера Чайкина"}),
        ("title,name,mark\nWolf,vera,5", {"vera": "Wolf"}),
        ("name,notes\nvera,Wolf", {"vera": "Wolf"}),
        ("name,nickname\nVera,Sea Wolf", {"vera": "Sea Wolf"}),
        ("name,surname\nvera,Gull", {"vera": "Gull"}),
        ("name,bot\nVera,Морской волк", {"vera": "Морской волк"}),
        ("name,title,github\nVera,Wolf,vgull", {"vera": "Wolf"}),
        ("bot\nplayer", {"bot": None, "player": None}),
        ("nick,Nick\nmark,Mark", {"nick": "Nick", "mark": "Mark"}),
        ("name,title,email\nmedian,Middling,\nsum,,", {"median": "Middling", "sum": None}),
        ("007,Count (Dracula)", {"007": "Count (Dracula)"}),
    ],
)
def test_a_roster_typed_for_the_arena_is_read_as_it_stands(text, expected):
    assert titles(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Games 1, autumn\nusername,full name\nvera,Vera Gull",
        "username,full name\nvera,Vera Gull\nusername,full name",
        "username,full name,mark\nvera,Vera Gull,5\nAverage,,5",
        "username,full name\nvera,Vera Gull\n=====",
        "Student,ID,SIS Login ID,Bot (204)\n    Puntos posibles,,,20\nVera Gull,31,vera,18",
        "№;Логин;Фамилия;Имя\n1;vera;Чайкина;Вера\n2;;;\n;Итого: 1;;",
    ],
)
def test_a_row_that_is_no_person_is_skipped_aloud(text):
    assert titles(text) == {"vera": None}
    assert any(note.startswith("Skipped line") for note in parse_roster(text).notes)


def test_a_person_may_be_called_like_a_total():
    assert parse_roster("First name,Last name\nSum,Lee").students[0].full_name == "Sum Lee"


def test_an_account_shows_a_real_name_only_by_choice():
    text = "№;ФИО\n1;Чайкина Алёна\n"
    (student,), (note,) = parse_roster(text)
    assert student.name.startswith("student-") and student.title is None and "--name-column" in note
    assert titles("Имя,Фамилия\nАлена,Чайкина") == {student.name: None}
    assert titles(text, name="фио") == {"chaykina-alena": None}
    assert titles(text, title="2") == {student.name: "Чайкина Алёна"}


def test_students_without_a_login_are_told_apart_by_ids_that_do_not_show():
    names = titles(CLASSROOM + "u5503,,,Vera Gull\nu5504,,,Vera Gull\nIvan Tern,,,\n")
    assert len(names) == 5
    assert all(name.startswith("student-") and "550" not in name for name in list(names)[2:])


@pytest.mark.parametrize(
    "text",
    [
        "vera,vera@example.org",
        "name,title\nvera,Вера <вера@почта.рф>",
        "Name,Email\nvera,vera@example.org",
        "login\nvera@example.org",
        "Timestamp,Bot name\n1/1/2026 9:00,vera＠example.org",
    ],
)
def test_no_address_becomes_public(text):
    assert titles(text) == {"vera": None}


def test_the_organiser_chooses_columns_by_heading_or_number():
    assert parse_roster(CANVAS, Columns(id="sis user id")).students[0].roster_id == "5501"
    chosen = Columns(name="Kennung", title="3", full_name="WER")
    assert parse_roster("Wer,Kennung,Schiff\nVera Gull,vg,Wolf", chosen).students == [
        Student("vg", "Wolf", full_name="Vera Gull")
    ]
    assert parse_roster("5501,Vera Gull,vg", Columns(name="3", id="1", full_name="2")).students == [
        Student("vg", None, "5501", "Vera Gull")
    ]


@pytest.mark.parametrize(
    ("text", "chosen", "problem"),
    [
        ("username,github\nvg,gull", {}, "columns 1 'username', 2 'github'; choose one with --name-column"),
        ("Vorname,Nachname\nVera,Gull", {}, "look like headings.*1 'Vorname', 2 'Nachname'"),
        (MOODLE, {"title": "Email address"}, "holds e-mail addresses, and a title is public"),
        (MOODLE, {"id": "Number"}, "no column 'Number' for --id-column; there are 1 'First name'"),
        (MOODLE, {"name": "6"}, "no column '6' for --name-column"),
        ("login,x,x\nvg,1,2", {"id": "x"}, "give --id-column a number"),
        ("email\nvg@example.org\nvg@example.net", {}, "line 3: vg is listed twice, here and on line 2"),
        ("name,title\nvera gull,Wolf", {}, "line 2: 'vera gull' cannot be a bot's name"),
        ("vera,Вера, 7Б", {}, "line 1: there are 3 columns"),
        ('vera,"Вера\nivan,Иван\n', {}, "line 1: a quote is opened"),
        ("username,full name\n", {}, "has 0"),
        pytest.param("\n".join(f"b{n}" for n in range(ROSTER_BOTS + 1)), {}, "has 1,025", id="long"),
        pytest.param("id," * 2000, {}, "more than 1,024 columns", id="wide"),
    ],
)
def test_a_doubt_or_a_mistake_is_named(text, chosen, problem):
    with pytest.raises(InputError, match=problem):
        titles(text, **chosen)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Sea_Wolf-2", "sea_wolf-2"),
        ("Щукин Юрий", "shchukin-yuriy"),
        ("Юрии\u0306", "yuriy"),
        ("Zoë O'Neil", "zoe-oneil"),
        ("v.gull+cup@example.org", "v-gull-cup"),
        ("@gull", "gull"),
        ("x" * 39 + " yz", "x" * 39),
        ("", "bot-e3b0c442"),
    ],
)
def test_how_an_account_is_spelled(text, name):
    assert account_name_from(text) == name


@pytest.mark.parametrize("site", EXPORTS)
def test_any_text_gives_a_fit_roster_or_our_own_error(site):
    choices = [Columns(), Columns(), Columns(name="2", title="1"), Columns(id="1", full_name="name")]
    for number, data in enumerate(mutations(EXPORTS[site][0].encode(), MUTATIONS // 3)):
        students = []
        with suppress(InputError):
            students = parse_roster(decoded(data), choices[number % len(choices)]).students
        assert len({student.name for student in students}) == len(students)
        for student in students:
            check_name(student.name)
            check_title(student.title)
            assert not student.email or student.email not in (student.title or "") or "@" not in student.email
