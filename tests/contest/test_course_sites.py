"""The files for Moodle and Canvas, read by the rules that each site's importer has."""

import csv
import io
import re
from dataclasses import replace

import pytest

from seabattle_accounts.students import Student
from seabattle_contest.assignments import AssignmentReport, ContestReport
from seabattle_contest.class_list import ClassList, Grade, ListedStudent
from seabattle_contest.course_sites import site_file
from seabattle_contest.windows import Window
from seabattle_errors import ConflictError
from seabattle_protocol.pseudonyms import new_pseudonym

ADA = Student("brisk-otter", None, "007", "Ada van Quill", "Ada@example.edu", "A.Quill", "Ada", "van Quill")
BORIS = Student("calm-yak", None, None, "Борис Рид", "boris@example.edu", "breed")
VERA = Student("able-wren", None, "125", "Vera Gull", None, "vgull")


def assignment(name, most=10, title=None):
    return AssignmentReport(
        name, title, [], None, 1, 1, 1, False, [], None, None, most, "graded", 0, 0, 0, 0, []
    )


def listed(*graded, assignments=None):
    """Each is a student and her points for the assignments."""
    assignments, window = assignments or [assignment("m1"), assignment("m2", 5.5)], Window(False, 1)
    students = [
        ListedStudent(
            **vars(student),
            player=student.name,
            desk=window,
            hand_in=None,
            identical_to=[],
            grades={
                one.name: Grade(got, None, student.name, False)
                for one, got in zip(assignments, points, strict=True)
            },
            total=sum(filter(None, points)),
        )
        for student, *points in graded
    ]
    return ClassList(
        window,
        None,
        students,
        [],
        [],
        ContestReport("term", None, None, 0, 1, "m1", assignments, [], []),
        [],
        [],
    )


def lines_of(file):
    return list(csv.reader(io.StringIO(file.data.decode("utf-8-sig"))))


def into_moodle(file):
    """Give the grades by the first column. An assertion stands for whatever would undo the import."""
    headings, *rows = lines_of(file)
    known_by = len(file.summary.match_by)
    assert all(cell not in ("", "0") for row in rows for cell in row[:known_by])
    assert all(re.fullmatch(r"-|\d+(\.\d+)?", cell) for row in rows for cell in row[known_by:])
    return headings, {row[0]: row[known_by:] for row in rows}


def left_out(file):
    return {one.name: one.why for one in file.summary.left_out}


def test_moodle_gets_only_grades_and_the_identifiers_that_everybody_has():
    file = site_file(listed((ADA, 10, 5.5), (BORIS, 0, None)), "moodle")
    assert into_moodle(file) == (
        ["Email address", "Username", "m1", "m2", "total"],
        {"Ada@example.edu": ["10", "5.5", "15.5"], "boris@example.edu": ["0", "-", "0"]},
    )
    assert file.summary.unfinished == 1


@pytest.mark.parametrize("site", ["moodle", "canvas"])
def test_an_assignment_with_no_grade_yet_gets_no_column_that_would_clear_the_sites_own(site):
    file = site_file(listed((ADA, 10, None), (BORIS, 0, None)), site)
    assert "m1" in lines_of(file)[0] and "m2" not in lines_of(file)[0]
    assert (file.summary.ungraded, file.summary.unfinished) == (["m2"], 0)
    with pytest.raises(ConflictError, match="no grade is final"):
        site_file(listed((ADA, None, None)), site)


def test_moodle_matches_by_what_most_have_unless_the_teacher_chooses():
    class_ = listed((ADA, 1, 1), (BORIS, 2, 2), (VERA, 3, 3))
    assert into_moodle(site_file(class_, "moodle"))[1].keys() == {"A.Quill", "breed", "vgull"}
    by_id = site_file(class_, "moodle", "id")
    assert into_moodle(by_id)[1].keys() == {"007", "125"} and left_out(by_id) == {BORIS.name: "unknown"}


@pytest.mark.parametrize("site", ["moodle", "canvas"])
def test_the_teachers_own_account_is_left_out_and_a_latecomer_with_only_a_login_is_not(site):
    late = Student("bold-elk", login="late")
    file = site_file(listed((ADA, 1, 1), (Student("test"), 2, 2), (late, 3, 3)), site)
    assert left_out(file) == {"test": "unknown"} and b"test" not in file.data and b"late" in file.data


@pytest.mark.parametrize("site", ["moodle", "canvas"])
def test_one_who_signs_up_with_a_classmates_login_cannot_set_her_grade(site):
    double = Student("bold-elk", full_name="Zed Zed", login="VGull")
    file = site_file(listed((ADA, 1, 1), (VERA, 10, 5), (double, 0, 0)), site)
    assert left_out(file) == {VERA.name: "shared", double.name: "shared"} and b"gull" not in file.data.lower()


def test_an_address_that_would_be_a_formula_reaches_neither_moodle_nor_a_spreadsheet():
    file = site_file(listed((ADA, 1, 1), (replace(BORIS, email="=1+1"), 2, 2)), "moodle", "email")
    assert into_moodle(file)[1].keys() == {"Ada@example.edu"}


def test_a_class_of_bare_names_is_refused_for_moodle_and_matched_by_name_in_canvas():
    names = ("Ada Quill", "Li Wei", "Li Wei")
    taken = []
    for _ in names:
        taken.append(new_pseudonym(taken))
    class_ = listed(*((Student(one, full_name=name), 1, 1) for one, name in zip(taken, names, strict=True)))
    with pytest.raises(ConflictError, match="Moodle's own export"):
        site_file(class_, "moodle")
    assert [line[0] for line in lines_of(site_file(class_, "canvas"))[2:]] == ["Ada Quill"]


def test_canvas_gets_its_own_leading_columns_and_no_number_but_its_own_as_an_id():
    from_canvas = replace(VERA, roster_id="31", canvas_id="31")
    joker = replace(BORIS, full_name="Points Possible")
    assert lines_of(site_file(listed((ADA, 10, 5.5), (joker, 0, None), (from_canvas, 1, 2)), "canvas")) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "m1", "m2"],
        ["Points Possible", "", "", "", "", "10", "5.5"],
        ["calm-yak", "", "", "breed", "", "0", ""],
        ["van Quill, Ada", "", "007", "A.Quill", "", "10", "5.5"],
        ["Vera Gull", "31", "", "vgull", "", "1", "2"],
    ]


def test_a_title_heads_its_column_unless_canvas_would_misread_it():
    titles = ["Milestone, first", "Lab (2)", "The Final Score", "1.5", "=1", "Twice", "Twice", "Section"]
    some = [assignment(f"a{at}", title=title) for at, title in enumerate(titles)]
    file = site_file(listed((ADA, *[1] * 9), assignments=[*some, assignment("ungraded", None)]), "canvas")
    assert lines_of(file)[0][5:] == [titles[0], *(f"a{at}_points" for at in range(1, 8))]


def test_points_that_moodle_would_refuse_are_pointed_out_and_a_contest_with_none_is_refused():
    assert site_file(listed((ADA, 1), assignments=[assignment("big", 101)]), "moodle").summary.too_high == [
        "big"
    ]
    with pytest.raises(ConflictError, match="no points"):
        site_file(listed((ADA, None), assignments=[assignment("main", None)]), "canvas")
