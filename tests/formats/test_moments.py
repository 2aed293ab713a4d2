from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from seabattle_errors import InputError
from seabattle_formats.moments import parse_moment

NOW = datetime(2030, 5, 1, 12, tzinfo=timezone(timedelta(hours=3)))


@pytest.mark.parametrize(
    ("moment", "texts"),
    [
        (
            "2030-05-31T18:00+03:00",
            ["2030-05-31 18:00", " 31.05.2030,\xa018:00 ", "5/31/2030 6:00 PM", "2030/5/31T18:00:00"],
        ),
        (
            "2030-05-31T18:00+03:00",
            ["31 May 2030 18:00", "May 31, 2030 at 6pm", "31 мая 2030 г. в 18:00", "Fri 31 may 2030, 18:00"],
        ),
        (
            "2030-05-31T18:00+00:00",
            ["2030-05-31T18:00:00.000Z", "2030-05-31 18:00 UTC", "2030-05-31 13:00 −05:00"],
        ),
        (
            "2030-01-31T18:00+02:00",
            [
                "2030-01-31 18:00 Europe/Helsinki",
                "31 jan 2030 11:00 (america/new_york)",
                "31.01.2030 19:00 MSK",
            ],
        ),
        ("2030-05-31T18:00+05:30", ["2030-05-31 18:00+0530", "2030-05-31 18:00 GMT+5:30"]),
        ("2030-06-01T00:00+03:00", ["2030-05-31", "31.05.2030 24:00", "2030-06-01 12:00 am", "31 мая 2030"]),
        ("2030-06-05T09:00+03:00", ["05.06.2030 9:00", "2030-06-05 9:00", "5 June 2030 9:00"]),
        ("2030-05-01T13:30+03:00", ["90m", "in 90 minutes", "+1,5h", "1.5 hours", "через 90 минут"]),
    ],
)
def test_a_moment_is_read_however_it_is_typed(moment, texts):
    assert {parse_moment(text, NOW) for text in texts} == {datetime.fromisoformat(moment)}


@pytest.mark.parametrize(("span", "hour"), [("7d", 18), ("1 week", 18), ("7 дней", 18), ("168h", 17)])
def test_days_keep_the_time_of_day_across_a_change_of_clocks_and_hours_do_not(span, hour):
    deadline = datetime(2027, 10, 27, 18, tzinfo=ZoneInfo("Europe/Helsinki"))
    assert parse_moment(span, NOW, deadline) == datetime.fromisoformat(f"2027-11-03T{hour}:00+02:00")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("05/06/2030", "either number could be the month"),
        ("31.05.30", "the year in full"),
        ("31 May 18:00", "with its year"),
        ("2030-02-30", "a real date"),
        ("2030-13-05", "a real date"),
        ("05.13.2030", "a real date"),
        ("2030-05-31 25:00", "a real date"),
        ("2030-05-31 18:00 +19", "a real date"),
        ("2030-05-31 18:00 Europe/Helsinky", "no time zone"),
        ("2030-05-31 18:00 IST", "several zones"),
        ("2027-10-31 03:30 Europe/Helsinki", "clocks change"),
        ("2027-03-28 03:30 Europe/Helsinki", "clocks change"),
        ("friday", "a real date"),
    ],
)
def test_what_is_unclear_is_refused_with_the_cause(text, why):
    with pytest.raises(InputError, match=why):
        parse_moment(text, NOW)
