import csv
import io
from contextlib import suppress

import openpyxl
import pytest
from odf import opendocument, table, text

from seabattle_accounts.students import Student
from seabattle_contest.roster import ROSTER_BOTS, Columns, parse_roster
from seabattle_contest.roster.comparing import compare
from seabattle_contest.roster.teams import plan_teams
from seabattle_contest.teams import Team
from seabattle_errors import InputError
from seabattle_formats.spelling import account_name_from
from seabattle_protocol.names import check_name, check_title
from seabattle_protocol.pseudonyms import is_pseudonym, new_pseudonym
from tests.limits.test_fuzzing import MUTATIONS, mutations
from tests.support.cli import ROOT

CASES = ROOT / "tests/cases/rosters"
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
        Student("", None, "5501", "Vera Gull", "vgull@example.org"),
        Student("", None, "5502", "Ivan Skua", "Ivan.Skua@example.org"),
    ),
    "russian moodle": (RUSSIAN_MOODLE, Student("", None, "5501", "Вера Чайкина", "vgull@example.org")),
    "canvas": (
        CANVAS,
        Student("vgull", None, "31", "Vera Gull"),
        Student("", None, "32", "Ivan Skua Jr.", "iskua@example.org"),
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
    "logins": ("login,full name\nvgull,Vera Gull\n", Student("vgull", full_name="Vera Gull")),
    "numbers": ("login,full name\n20417733,Vera Gull\n", Student("", None, "20417733", "Vera Gull")),
    "addresses": ("vgull@example.org,Vera Gull\n", Student("", None, None, "Vera Gull", "vgull@example.org")),
    "pairs": ("vgull,Vera Gull\nivan", Student("vgull", full_name="Vera Gull"), Student("ivan")),
    "names": (
        "Класс 7Б\n1. Vera Gull\nИван",
        Student("", full_name="Vera Gull"),
        Student("", full_name="Иван"),
    ),
    "given names": ("Name\nVera\nIvan", Student("", full_name="Vera"), Student("", full_name="Ivan")),
}


def read(written, **chosen):
    return parse_roster(written if isinstance(written, bytes) else written.encode(), Columns(**chosen))


def titles(written, **chosen):
    roster = read(written, **chosen)
    found = compare(roster.students, [], is_title_chosen=roster.is_title_chosen)
    return {student.name: student.title for student in found.students}


def as_xlsx(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([int(cell) if cell.isdecimal() else cell for cell in row])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def as_ods(rows):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Class")
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row:
            kind = {"valuetype": "float", "value": value} if value.isdecimal() else {"valuetype": "string"}
            line.addElement(cell := table.TableCell(**kind))
            cell.addElement(text.P(text=value))
    book.spreadsheet.addElement(sheet)
    book.write(saved := io.BytesIO())
    return saved.getvalue()


def plainly(roster):
    return [Student(one.name, one.title, one.roster_id, one.full_name, one.email) for one in roster.students]


@pytest.mark.parametrize("site", EXPORTS)
def test_a_roster_gives_its_people_and_makes_nothing_private_public(site):
    written, *students = EXPORTS[site]
    assert plainly(read(written)) == students


@pytest.mark.parametrize("site", EXPORTS)
def test_in_a_contest_with_points_no_roster_gives_a_public_name_or_a_second_account(site):
    rows = parse_roster(EXPORTS[site][0].encode(), private_names=True).students
    made = compare(rows, [], private_names=True).students
    assert len(made) == len(EXPORTS[site]) - 1 and all(is_pseudonym(one.name) for one in made)
    again = compare(rows, made, private_names=True)
    assert again.accounts == [one.name for one in made] and not (again.new or again.changed)


def test_a_login_is_spelt_as_in_the_roster_and_names_stay_apart_where_it_has_them_so():
    def spelt(written):
        first = parse_roster(written.encode(), private_names=True).students[0]
        return first.login, first.given_name, first.family_name, first.canvas_id

    assert spelt("Username,First name,Last name\nV.Gull,Vera Ann,de Gull") == (
        "V.Gull",
        "Vera Ann",
        "de Gull",
        None,
    )
    assert spelt(CANVAS) == ("vgull", "Vera", "Gull", "31")
    assert spelt(RUSSIAN_MOODLE) == (None, "Вера", "Чайкина", None)
    assert spelt("login,full name\n007123,Vera Ann de Gull") == ("007123", None, None, None)


def test_a_title_that_shows_a_private_login_is_left_out():
    rows = parse_roster(b"login,title\nvgull,VGull\niskua,Sea Wolf", private_names=True).students
    assert [one.title for one in compare(rows, [], private_names=True).students] == [None, "Sea Wolf"]


@pytest.mark.parametrize("site", EXPORTS)
def test_any_bytes_give_only_pseudonyms_in_a_contest_with_points(site):
    for data in mutations(EXPORTS[site][0].encode(), MUTATIONS // 12):
        rows = []
        with suppress(InputError):
            rows = parse_roster(data, private_names=True).students
        assert all(is_pseudonym(one.name) for one in compare(rows, [], private_names=True).students)


@pytest.mark.parametrize("save", [as_xlsx, as_ods])
@pytest.mark.parametrize("site", ["moodle", "canvas", "numbers", "names"])
def test_a_workbook_reads_as_its_csv_does(site, save):
    written = EXPORTS[site][0]
    assert read(save(list(csv.reader(io.StringIO(written))))) == read(written)


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("roster-greek.csv", ["Νίκος Παπάς", "Μαρία Λάμπρου"]),
        ("roster-plain.txt", ["Иванова Анна", "Петров Борис"]),
        ("roster-names.csv", ["Иванова Анна Сергеевна", "Кузнецов Глеб Андреевич"]),
    ],
)
def test_names_are_read_in_their_own_script(file, names):
    assert [one.full_name for one in read((CASES / file).read_bytes()).students] == names


def test_the_organiser_is_told_what_was_read_and_what_was_not():
    assert read(CANVAS).notes == [
        "Read 'SIS Login ID' as the account, 'Student' as the full name, 'ID' as the id.",
        "Skipped line 2: it names nobody.",
        "Skipped line 3: 'Points Possible' is not a person.",
        "On line 5, the login is an address or a number, so the account gets a pseudonym.",
        "Skipped line 6: 'Test Student' is not a person.",
    ]
    assert "Skipped line 5: the same person answered later, on line 2." in read(FORMS).notes


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ('name,title\nvera,"Вера, 7Б"\n# away\n\nIvan,\n,\n', {"vera": "Вера, 7Б", "ivan": None}),
        ("sep=;\nName;Title;\nvera;Вера, 7Б;\n", {"vera": "Вера, 7Б"}),
        ("Класс 7Б\n\nНазвание\tЛогин\nМорской  волк\tvera \n", {"vera": "Морской волк"}),
        ('"title","name","mark"\n"Анна,\n7Б","anna",5\n,boris,4', {"anna": "Анна, 7Б", "boris": None}),
        ("name,title\nVera,Wolf", {"vera": "Wolf"}),
        ("name,notes\nvera,Wolf", {"vera": None}),
        ("login,Display name\nvera,Vera Gull", {"vera": None}),
        (
            "name,title,full_name\nvera,Vera Gull,Gull Vera\nivan,Wolf,Ivan Skua",
            {"vera": None, "ivan": "Wolf"},
        ),
        (
            "name,title,full_name\nvera,Bot of Ivan Skua,Vera Gull\nivan,Gull,Ivan Skua",
            {"vera": None, "ivan": "Gull"},
        ),
        ("name,title,full_name\nvera,Vera Gul,Vera Gull", {"vera": None}),
        ("name,title,id\nvera,No. 20417,7\nivan,Fleet 7,20417", {"vera": None, "ivan": "Fleet 7"}),
        ("name,title,full_name\nvera,Sea Wolf,Vera Gull\nivan,,Wolf", {"vera": "Sea Wolf", "ivan": None}),
        ("nick,Nick\nmark,Mark\nuser", {"nick": None, "mark": None, "user": None}),
        ("nick,title\nvera,Wolf", {"vera": "Wolf"}),
        ("github,Login,title\noctocat,vera,Wolf", {"vera": "Wolf"}),
        ("name,title,email\nmedian,Middling,\nsum,,", {"median": "Middling", "sum": None}),
        ("name,title\nvera,Вера <вера@почта.рф>", {"vera": None}),
    ],
)
def test_a_title_comes_only_from_a_column_that_is_headed_as_one(written, expected):
    assert titles(written) == expected


@pytest.mark.parametrize(
    "written",
    [
        "Games 1, autumn\nusername,full name\nvera,Vera Gull",
        "username,full name\nvera,Vera Gull\nusername,full name",
        "username,full name,mark\nvera,Vera Gull,5\nAverage,,5",
        "username,full name\nvera,Vera Gull\n=====",
        "Student,ID,SIS Login ID,Bot (204)\n    Puntos posibles,,,20\nVera Gull,31,vera,18",
        "№;Логин;Фамилия;Имя\n1;vera;Чайкина;Вера\n2;;;\n;Итого: 1;;",
    ],
)
def test_a_row_that_is_no_person_is_skipped_aloud(written):
    assert titles(written) == {"vera": None}
    assert any(note.startswith("Skipped line") for note in read(written).notes)


@pytest.mark.parametrize("id_", ["20 417 733", "20,417,733", "20.417.733", "20417733.0", "２０４１７７３３"])
def test_what_a_spreadsheet_does_to_numbers_loses_no_student_and_changes_no_id(id_):
    written = f"№;ФИО;ID\n#REF!;Vera Gull;{id_}\n#2;Ivan Skua 2;#N/A"
    assert read(written).students == [
        Student("", None, "20417733", "Vera Gull"),
        Student("", None, None, "Ivan Skua 2"),
    ]


def test_a_person_may_be_called_like_a_total():
    assert read("First name,Last name\nSum,Lee").students[0].full_name == "Sum Lee"


def test_the_organiser_chooses_columns_by_heading_or_number():
    assert read(CANVAS, id="sis user id").students[0].roster_id == "5501"
    assert plainly(
        read("Wer,Kennung,Schiff\nVera Gull,vg,Wolf", name="Kennung", title="3", full_name="WER")
    ) == [Student("vg", "Wolf", full_name="Vera Gull")]
    assert plainly(read("5501,Vera Gull,vg", name="3", id="1", full_name="2")) == [
        Student("vg", None, "5501", "Vera Gull")
    ]
    assert titles("№;ФИО\n1;Чайкина Алёна\n", name="фио", title="2") == {"chaykina-alena": "Чайкина Алёна"}


@pytest.mark.parametrize(
    ("written", "chosen", "problem"),
    [
        ("username,github\nvg,gull", {}, "columns 1 'username', 2 'github'; choose one with --name-column"),
        ("Vorname,Nachname\nVera,Gull", {}, "none of the columns 1 'Vorname', 2 'Nachname' is known"),
        ("1,Vera Gull\n2,Ivan Skua", {}, "none of the columns"),
        (MOODLE, {"title": "Email address"}, "holds e-mail addresses, and a title is public"),
        (MOODLE, {"id": "Number"}, "no column 'Number' for --id-column; there are 1 'First name'"),
        (MOODLE, {"name": "6"}, "no column '6' for --name-column"),
        ("login,x,x\nvg,1,2", {"id": "x"}, "give --id-column a number"),
        ("anna\nANNA", {}, "line 2: anna is listed twice, here and on line 1"),
        ("Vera Gull\nGull Vera", {}, "line 2: Gull Vera is listed twice"),
        ("name,title\nvera gull,Wolf", {}, "line 2: 'vera gull' cannot be a bot's name"),
        ("anna\nБорис", {}, "line 2: 'Борис' cannot be a bot's name"),
        ("vera,Вера, 7Б", {}, "line 1: there are 3 columns"),
        ('vera,"Вера\nivan,Иван\n', {}, "line 1: a quote is opened"),
        ("username,full name\n", {}, "has 0"),
        ("login,id\nada,2.04177E+07", {}, "line 2: a spreadsheet has rounded the id"),
        pytest.param("\n".join(f"b{n}" for n in range(ROSTER_BOTS + 1)), {}, "has 1,025", id="long"),
        pytest.param("id," * 2000, {}, "more than 1,024 columns", id="wide"),
        pytest.param(as_xlsx([["ada"]], [["boris"]]), {}, "the sheets 'Sheet1', 'Sheet2'", id="sheets"),
        pytest.param(as_xlsx([["ada"]])[:900], {}, "no spreadsheet that can be read", id="cut"),
    ],
)
def test_a_doubt_or_a_mistake_is_named(written, chosen, problem):
    with pytest.raises(InputError, match=problem):
        read(written, **chosen)


def enrolled(*rosters):
    known = []
    for written in rosters:
        known += compare(read(written).students, known).students
    return known


def test_a_pseudonym_is_never_one_that_is_taken():
    taken = set()
    for _ in range(20_000):
        taken.add(new_pseudonym(taken))
    assert len(taken) == 20_000 and all(map(is_pseudonym, taken))
    check_name(max(taken, key=len))


@pytest.mark.parametrize(
    ("first", "second", "confirm"),
    [
        ("Vera Gull", "GULL Vera", False),
        ("Vera Gull", "login,full name,id\nvera,Vera Gull,77", False),
        ("vera", "login,full name,title\nvera,Vera Gull,Wolf", False),
        ("login,id\nvera,0077", "full name,id\nVera Gull,77", False),
        ("login,full name\nvera,Vera Gull", "login,full name\nvera,Vera Stone", True),
        ("login,full name\nvrea,Vera Gull", "login,full name\nvera,Vera Gull", True),
        ("full name,id\nVera Gull,77", "full name,id\nVera Stone,77", True),
        ("full name,id\nVera Gull,77", "full name,id\nVera Gull,78", True),
        ("full name,email\nVera Gull,a@example.org", "full name,email\nVera Gull,b@example.org", True),
        ("Кузнецов Глеб", "Кузнецев Глеб", True),
        ("Кузнецов Глеб", "Кузнецов Глеб Андреевич", True),
    ],
)
def test_a_second_roster_finds_her_account_and_asks_if_she_may_be_another(first, second, confirm):
    (account,) = known = enrolled(first)
    found = compare(read(second).students, known)
    assert (found.accounts, found.new, found.missing) == ([account.name], [], [])
    assert [change.confirm for change in found.changed] == [confirm]
    again = compare(found.students, known)  # As the page sends its preview back.
    assert (again.accounts, again.changed) == (found.accounts, found.changed)
    if confirm:
        apart = compare(found.students, known, [account.name])
        assert apart.new == apart.accounts != [account.name] and apart.missing == known


def test_like_names_are_two_people_where_both_are_listed_or_their_ids_differ():
    for first, second in (
        ("Ivan Petrov", "Ivan Petrova\nIvan Petrov"),
        ("id,ФИО\n1,Ян Ли", "id,ФИО\n2,Яна Ли"),
    ):
        found = compare(read(second).students, enrolled(first))
        assert (found.new, found.changed) == (found.accounts[:1], [])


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


SAMPLES = {site: written.encode() for site, (written, *_) in EXPORTS.items()}
SAMPLES |= {save.__name__: save([["login", "id"], ["ada", "7"]]) for save in (as_xlsx, as_ods)}


@pytest.mark.parametrize("site", SAMPLES)
def test_any_bytes_give_a_fit_roster_or_our_own_error(site):
    choices = [{}, {}, {"name": "2", "title": "1"}, {"id": "1", "full_name": "name"}]
    known = enrolled(SAMPLES[site])
    for number, data in enumerate(mutations(SAMPLES[site], MUTATIONS // 6)):
        students = []
        with suppress(InputError):
            students = compare(read(data, **choices[number % len(choices)]).students, known).students
        for student in students:
            check_name(student.name)
            check_title(student.title)
            assert not student.email or student.email not in (student.title or "") or "@" not in student.email


def teams_in(roster, **chosen):
    read = parse_roster(roster.encode(), Columns(**chosen))
    return [one.team for one in read.students], " ".join(read.notes)


@pytest.mark.parametrize("heading", ["team", "Team name", "Команда", "pair"])
def test_a_column_of_teams_is_read(heading):
    roster = f"login,{heading}\nada,1\nboris,1.0\nvera,-\ngleb,No group\n"
    assert teams_in(roster)[0] == ["1", "1", None, None] and f"{heading!r} as the team" in teams_in(roster)[1]
    assert teams_in(roster, team="none")[0] == [None] * 4


def test_a_column_of_groups_may_hold_whole_classes_so_it_is_pointed_out_and_used_only_if_it_is_chosen():
    teams, notes = teams_in(MOODLE)
    assert teams == [None, None] and "'Groups' is not used" in notes and "--team-column 5" in notes
    assert teams_in(MOODLE, team="groups")[0] == ["Tuesday, late", None]


def planned(*labels, teams=()):
    rows = [Student(f"s{place}", team=label) for place, label in enumerate(labels)]
    plan_teams(found := compare(rows, []), [], teams)
    return found.teams


def test_a_roster_makes_teams_of_two_or_more_and_changes_only_what_differs():
    assert planned("Team 1", "TEAM  1", "Team 2", None) == {"Team 1": ["s0", "s1"]}
    there = [Team("calm-yak", "Team 1", ["s0", "s3"])]
    assert planned("team 1", "Team 1", None, None, teams=there) == {"Team 1": ["s1"]}
    with pytest.raises(InputError, match=r"would have 9 members.*--team-column none"):
        planned(*["7B"] * 9)


def test_teams_that_a_roster_has_renamed_or_renumbered_keep_their_work():
    there = [Team("calm-yak", "1", ["s0", "s1"]), Team("able-wren", "2", ["s2", "s3"])]
    assert planned("2", "2", "1", "1", teams=there) == {}
    assert planned("Owls", "Owls", "2", "2", "Owls", teams=there) == {"1": ["s4"]}
    assert planned("1", "2", "1", "2", teams=there) == {"1": ["s2"], "2": ["s1"]}
    with pytest.raises(InputError, match="Relabel it first"):
        planned("3", "3", "2", "2", "1", "1", teams=there)


def test_an_older_roster_puts_nobody_back_into_a_team_that_she_has_left():
    assert planned("1", "1", "1", teams=[Team("calm-yak", "1", ["s0"], ["s1"])]) == {"1": ["s2"]}
