import unicodedata
from dataclasses import replace

import pytest

from seabattle_accounts.students import Student
from seabattle_contest.class_entries import Entry, entries_of, match_entries
from seabattle_contest.teams import Team
from seabattle_protocol.names import check_name
from seabattle_runner.hand_ins.archives import pack
from seabattle_runner.hand_ins.labels import author_of, bot_name_of
from seabattle_runner.hand_ins.paths import safe_path
from tests.limits.test_fuzzing import MUTATIONS, mutations

CLASS = [
    Student("aquill", roster_id="1001", full_name="Ada Quill", email="ada@example.org"),
    Student("b-tern", roster_id="1234", full_name="Boris O'Tern"),
    Student("tern", roster_id="1003"),
    Student("alena", full_name="Майская Алёна"),
]
NAMESAKE = Student("ada2", roster_id="2002", full_name="Ada Quill")


def entries(*paths):
    return entries_of({path: path.encode() for path in paths})


def split(*paths):
    return {entry.label: sorted(entry.files) for entry in entries(*paths)}


def owners(*paths, students=CLASS):
    return [match.account or match.problem for match in match_entries(entries(*paths), students)]


@pytest.mark.parametrize("top", ["", "class/", "2026/Lab 1 - Group A/"])
def test_a_folder_a_file_or_an_archive_each(top):
    packed = pack({"bot.py": b"pass"})
    files = {"ada/bot.py": b"a", "ada/data/x": b"x", "boris.py": b"b", "vera.zip": packed, ".DS_Store": b""}
    assert entries_of({top + path: data for path, data in files.items()} | {"__MACOSX/._a": b""}) == [
        Entry("ada", {"bot.py": b"a", "data/x": b"x"}),
        Entry("boris.py", {"boris.py": b"b"}),
        Entry("vera.zip", {"vera.zip": packed}),
    ]


@pytest.mark.parametrize("names", [["kraken.py"], ["Bot.java", "Sea.java"], ["Cargo.toml", "src/main.rs"]])
def test_the_only_students_folder_is_no_extra_top_folder(names):
    assert split(*(f"class/ada/{name}" for name in names)) == {"ada": names}


def test_a_starter_beside_the_students_does_not_make_the_class_one_bot():
    assert list(split("class/bot.py", "class/ada/bot.py", "class/vera.zip")) == ["ada", "bot.py", "vera.zip"]


def test_nothing_but_junk_is_no_entry():
    assert entries() == entries("class/.DS_Store") == []


@pytest.mark.parametrize("joint", ["_/", "/", "_"])
def test_moodle_with_folders_or_without(joint):
    found = entries(
        f"Ada Quill_7_assignsubmission_file{joint}bot.py",
        f"Ada Quill_7_assignsubmission_file{joint}lib/aim_1.py",
        f"Ada Quill_7_assignsubmission_onlinetext{joint}onlinetext.html",
        f"Ada Quill_8_assignsubmission_file{joint}bot.zip",
    )
    assert [sorted(entry.files) for entry in found] == [["bot.py", "lib/aim_1.py"], ["bot.zip"]]


def test_canvas_files_get_their_names_back():
    names = ["5678_bot-1.py", "5679_aim-2.py", "5680_level-1.txt", "5681_level-2.txt"]
    assert split(*(f"quillada_LATE_11_{name}" for name in names), "oternboris_12_5700_bot.tar-1.gz") == {
        "oternboris_12_5700_bot.tar-1.gz": ["bot.tar.gz"],
        "quillada_LATE_11_5678_bot-1.py": ["aim.py", "bot.py", "level-1.txt", "level-2.txt"],
    }


def test_a_name_given_back_neither_loses_a_file_nor_leads_outside():
    assert len(entries("quillada_11_5678_bot.py", "quillada_11_5679_bot.py")[0].files) == 2
    assert list(entries("Ada Quill_7_assignsubmission_file_../x.py")[0].files) == ["bot/x.py"]


def test_forms_gather_a_persons_files_but_not_her_second_try():
    assert split("bot - Ada Quill.py", "aim - Ada Quill.py", "bot - Ada Quill (1).py") == {
        "aim - Ada Quill.py": ["aim.py", "bot.py"],
        "bot - Ada Quill (1).py": ["bot.py"],
    }
    assert len(entries("Ada Quill - bot.py", "Boris Tern - bot.py")) == 2


@pytest.mark.parametrize(
    ("path", "account"),
    [
        ("aquill/bot.py", "aquill"),
        ("AQuill.tar.gz", "aquill"),
        ("1234.py", "b-tern"),
        ("ada@example.org/bot.py", "aquill"),
        ("QUILL, ada/bot.py", "aquill"),
        ("Ada_Quill.cpp", "aquill"),
        ("AdaQuill.java", "aquill"),
        (unicodedata.normalize("NFD", "алена майская/bot.py"), "alena"),
        ("Boris OTern_5_assignsubmission_file_/bot.py", "b-tern"),
        ("Алёна Майская_5_assignsubmission_file_bot.py", "alena"),
        ("quillada_LATE_11_5678_bot-1.py", "aquill"),
        ("ternvera_1003_5678_bot.py", "tern"),
        ("bot - Ada Quill.py", "aquill"),
        # What a student calls her file does not make it somebody else's.
        ("bot - Boris O'Tern - Ada Quill.py", "aquill"),
        ("quillada_11_5678_bot - Boris O'Tern.py", "aquill"),
        ("Ada Quill_5_assignsubmission_file_/tern.py", "aquill"),
    ],
)
def test_an_entry_is_matched_by_account_id_or_full_name(path, account):
    assert owners(path) == [account]


@pytest.mark.parametrize(
    "path",
    [
        "Ada.py",
        "aquil.py",
        "aquill.old/bot.py",
        "Ada Mary Quill/bot.py",
        "vera-tern/bot.py",
        "Vera Gull_1003_assignsubmission_file_/bot.py",
        "gullvera_1234_5678_bot.py",
        "!!!.py",
    ],
)
def test_a_near_miss_matches_nobody(path):
    assert "matches nobody" in owners(path)[0]


def test_moodles_number_counts_only_with_its_worksheet():
    assert owners("Ada Quill_1234_assignsubmission_file_/bot.py") == ["aquill"]
    worksheet = [*CLASS, Student("ada3", roster_id="Participant 77", full_name="Ada Quill")]
    for name in ("Ada Quill", "Participant"):
        assert owners(f"{name}_77_assignsubmission_file_/bot.py", students=worksheet) == ["ada3"]


def test_namesakes_are_told_apart_by_an_account_or_by_canvass_id():
    both = [*CLASS, NAMESAKE]
    assert owners("Ada Quill_2002_assignsubmission_file_/bot.py", students=both) == [
        "it matches 2 people, ada2 and aquill; rename it to its author's account"
    ]
    assert owners("aquill.py", "quillada_2002_5678_bot.py", students=both) == ["aquill", "ada2"]


@pytest.mark.parametrize("full_name", ["Майя Ильинична Зайцева", "Зайцева Майя Петровна"])
def test_a_patronymic_may_be_left_out_unless_it_tells_two_apart(full_name):
    path, maya = "Майя Зайцева_22_assignsubmission_file_/bot.py", Student("mz", full_name=full_name)
    assert owners(path, students=[maya]) == ["mz"]
    assert "matches 2 people" in owners(path, students=[maya, Student("mz2", full_name="Майя Зайцева")])[0]


def test_classrooms_assignment_is_what_the_entries_share():
    logins = ["AQuill", "b-tern", "tern", "vera-tern"]
    *known, stranger = owners(*(f"submissions/sea-battle-{login}/bot.py" for login in logins))
    assert known == ["aquill", "b-tern", "tern"] and "matches nobody" in stranger


def test_of_two_entries_for_one_person_neither_is_taken():
    problem = "aquill has 2 entries, Ada Quill and aquill.py; keep one of them"
    assert owners("Ada Quill/bot.py", "aquill.py", "tern.py") == [problem, problem, "tern"]


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Kraken.py", "kraken"),
        ("kraken.tar.gz", "kraken"),
        ("kraken - Copy.py", "kraken-copy"),
        ("kraken.v2", "kraken-v2"),
        ("Морской волк", "morskoy-volk"),
    ],
)
def test_a_label_as_a_bots_name(label, name):
    assert bot_name_of(label) == name


def test_only_an_entry_that_is_one_word_in_lower_case_keeps_its_name():
    named = ["boris-reed", "reed_boris.py", "Boris Reed.zip", "Boris Reed_1_assignsubmission_file_"]
    assert {author_of(label) for label in [*named, "bot - Boris Reed.py"]} == {"boris reed"}
    assert all(map(author_of, ["Reed.py", "20417733.zip", "reed@example.org", "reedboris_31_5512_bot.py"]))
    assert not any(map(author_of, ["kraken", "kraken-2.py", "team7.zip"]))


def test_an_account_with_a_pseudonym_is_found_by_the_start_of_her_address():
    (match,) = match_entries(entries("ada.quill.py"), [Student("brisk-otter", email="ada.quill@example.org")])
    assert match.account == "brisk-otter"


def test_any_names_are_split_and_matched():
    sample = (
        "Ada Quill_7_assignsubmission_file_/a.py\nAda Quill_7_assignsubmission_file_.b.py\n"
        "quillada_LATE_11_5678_.bot-1.py\nbot - Алёна Майская (1).py\ncup-tern/src/a.c\n1234.tar.gz"
    )
    for data in mutations(sample.encode(), MUTATIONS):
        lines = data.decode(errors="replace").split("\n")
        paths = [path for line in lines if line.isprintable() and (path := line[:100].strip("/"))]
        paths = [path for path in paths if not {"", ".", ".."} & set(path.split("/")) and "\\" not in path]
        matches = match_entries(entries(*paths), CLASS)
        accounts = [match.account for match in matches if match.account]
        assert len(set(accounts)) == len(accounts)
        for entry, account, problem in matches:
            assert (account is None) != (problem is None)
            assert entry.files and all(path and safe_path(path, "it") == path for path in entry.files)
            check_name(bot_name_of(entry.label))


PAIR = Team("calm-yak", "Team A-1", ["aquill", "b-tern"])


def of_teams(files):
    return [one.account or one.problem for one in match_entries(entries_of(files), CLASS, [PAIR])]


@pytest.mark.parametrize(
    "label",
    [
        "Team A-1-Ada Quill_501_assignsubmission_file_",
        "Group 7-Boris O'Tern_502_assignsubmission_file",
        "Team A-1_501_assignsubmission_file_",
        "team_a_1",
        "calm-yak",
        "aquill",
    ],
)
def test_an_entry_of_a_team_or_of_one_of_its_members_is_the_teams(label):
    assert of_teams({f"{label}/bot.py": b"x", "alena.py": b"y"}).count("calm-yak") == 1


def test_moodles_copies_for_each_member_are_one_entry_unless_they_differ():
    folders = [
        f"Team A-1-{who}_assignsubmission_file_/bot.py" for who in ("Ada Quill_501", "Boris O'Tern_502")
    ]
    assert of_teams(dict.fromkeys(folders, b"x")) == ["calm-yak"]
    assert all("has 2 entries" in one for one in of_teams({path: path.encode() for path in folders}))


def test_a_groups_folder_is_never_a_guess():
    assert owners("Team 1-Ada Quill_501_assignsubmission_file_/bot.py") == ["aquill"]
    assert "matches nobody" in owners("Mary-Ada Quill_501_assignsubmission_file_/bot.py")[0]
    (problem,) = of_teams({"Team A-1-Майская Алёна_501_assignsubmission_file_/bot.py": b"x"})
    assert "matches 2 people" in problem


@pytest.mark.parametrize(
    ("code", "sent", "kept"),
    [
        ('load("weights-2.npy")', "weights-2.npy", "weights-2.npy"),
        ('load(f"weights-{level}.npy")', "weights-2.npy", "weights-2.npy"),
        ('weights = load(f"weights-{level}.npy"); weights.shape', "weights-2.npy", "weights-2.npy"),
        ('load("weights.npy")', "weights-8d2a9c1e-0b1f-4c5d-9e7a-123456789012.npy", "weights.npy"),
        ('load("weights.csv.gz")', "weights-1.csv.gz", "weights.csv.gz"),
        ('glob("*.npy")', "weights-2.npy", "weights-2.npy"),
        ('load("weights.npy")', "weights-2.npy", "weights.npy"),
        ('load("weights" + ending)', "weights-2.npy", "weights.npy"),
        ('load("weights-2.npy")', "weights-2-1.npy", "weights-2.npy"),
        ('require("./aim-2.js")', "aim-2.js", "aim-2.js"),
    ],
)
def test_a_number_is_taken_for_canvass_only_as_her_code_shows_and_that_is_told(code, sent, kept):
    (entry,) = entries_of({"quillada_11_5678_bot.py": code.encode(), f"quillada_11_5679_{sent}": b"0"})
    assert entry.files.keys() == {"bot.py", kept}
    assert entry.renamed == (() if sent == kept else ((sent, kept),))


def test_canvas_keeps_the_digits_of_a_name_a_login_or_a_group():
    students = [
        Student("bold-elk", full_name="Student 07"),
        Student("able-wren", email="v.gull2@example.org"),
    ]
    names = ["07student_LATE_31_5512_bot.py", "vgull2exampleorg_32_5513_bot.py", "team7_33_5514_bot.py"]
    team = replace(PAIR, label="Team 7")
    matches = match_entries(entries(*names, "team7_33_5515_aim.py"), [*CLASS, *students], [team])
    assert [one.account for one in matches] == ["bold-elk", team.name, "able-wren"]
    assert sorted(matches[1].entry.files) == ["aim.py", "bot.py"]


def test_a_canvas_name_may_be_all_digits():
    students = [*CLASS, Student("bold-elk", full_name="20231234")]
    (match,) = match_entries(entries("20231234_4112_900018_bot.py"), students, [])
    assert (match.account, list(match.entry.files)) == ("bold-elk", ["bot.py"])


def test_the_number_of_a_moodle_group_is_no_participants():
    students, team = [*CLASS, Student("bold-elk", roster_id="Participant 12")], replace(PAIR, label="Team 7")
    (match,) = match_entries(entries("Team 7_12_assignsubmission_file/bot.py"), students, [team])
    assert match.account == team.name


@pytest.mark.parametrize(
    ("first", "again", "code", "is_in_doubt"),
    [
        ("bot.py", "bot-1.py", "old", True),
        ("bot.ipynb", "bot-2.ipynb", "old", True),
        ("bot.py", "bot-1.py", "new", False),
        ("aim.js", "aim-2.js", 'require("./aim-2.js")', False),
        ("level.txt", "level-2.txt", "old", False),
    ],
)
def test_a_source_beside_the_one_that_canvas_numbered_for_it_is_no_guess(first, again, code, is_in_doubt):
    files = {f"quillada_11_5678_{first}": code.encode(), f"quillada_11_5679_{again}": b"new"}
    (match,) = match_entries(entries_of(files), CLASS, [])
    assert match.account == (None if is_in_doubt else "aquill")
    assert (" and ".join(files) in (match.problem or "")) == is_in_doubt


def test_all_the_copies_that_differ_are_named_at_once():
    files = {f"quillada_11_567{n}_bot{end}.py": b"%d" % n for n, end in enumerate(("", "-1", "-2"))}
    (match,) = match_entries(entries_of(files), CLASS, [])
    assert all(name in match.problem for name in files) and "keep one" in match.problem


@pytest.mark.parametrize("ends", [("", "-1"), ("-1", "-2")])
def test_equal_copies_of_a_source_are_one_file(ends):
    (entry,) = entries_of({f"quillada_11_567{n}_bot{end}.py": b"same" for n, end in enumerate(ends)})
    assert (entry.files, entry.problem) == ({"bot.py": b"same"}, None)
