"""The plain gradebook's columns."""

from dataclasses import replace
from datetime import UTC

from seabattle_contest.class_list import Placing
from seabattle_contest.freezing import CountedHandIn
from seabattle_contest.gradebook import gradebook
from tests.contest.test_course_sites import ADA, BORIS, assignment, listed
from tests.support.cli import rows_of

OF_RELEASE_2 = (
    "name,full_name,roster_id,email,hand_in,version,hash,language,handed_in_at,deadline,late,identical_to,"
    "ladder_rank,ladder_version,elo,elo_low,elo_high,ladder_games,place,points,withdrawn,"
)


def test_without_points_the_old_columns_come_first_and_a_place_names_the_version_that_played():
    class_ = listed((ADA, None), assignments=[assignment("main", None)])
    class_.contest = replace(class_.contest, most_points=None)
    class_.students[0].hand_in = CountedHandIn("accepted", 3, "c" * 64, "python", 0, False)
    class_.students[0].tournament = Placing(1, 4.5, False, "b" * 64, 2)
    sheet = gradebook(class_, UTC).decode()
    row = rows_of(sheet)[ADA.name]
    assert sheet.startswith(OF_RELEASE_2)
    assert [row[key] for key in ("version", "place", "points", "place_version")] == ["3", "1", "4.5", "2"]


def test_with_points_it_has_who_they_are_and_their_grades_in_the_order_of_their_names():
    assert gradebook(listed((ADA, 10, 5.5), (BORIS, 0, None)), UTC).decode("utf-8-sig").splitlines() == [
        "name,full_name,roster_id,email,login,given_name,family_name,m1_points,m2_points,total,m1_hash,m2_hash",
        "calm-yak,Борис Рид,,boris@example.edu,breed,,,0,,0,,",
        "brisk-otter,Ada van Quill,007,Ada@example.edu,A.Quill,Ada,van Quill,10,5.5,15.5,,",
    ]
