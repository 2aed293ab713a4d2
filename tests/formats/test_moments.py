from datetime import datetime, timedelta, timezone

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
            "2030-05-31T18:00+00:00",
            ["2030-05-31T18:00:00.000Z", "2030-05-31 18:00 UTC", "2030-05-31 13:00 −05:00"],
        ),
        ("2030-05-31T18:00+05:30", ["2030-05-31 18:00+0530", "2030-05-31 18:00 GMT+5:30"]),
        ("2030-06-01T00:00+03:00", ["2030-05-31", "31.05.2030 24:00", "2030-06-01 12:00 am"]),
        ("2030-05-01T13:30+03:00", ["90m", "in 90 minutes", "+1,5h", "1.5 hours"]),
    ],
)
def test_a_moment_is_read_however_it_is_typed(moment, texts):
    assert {parse_moment(text, NOW) for text in texts} == {datetime.fromisoformat(moment).timestamp() * 1000}


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("05/06/2030", "either number could be the month"),
        ("31.05.30", "the year in full"),
        ("2030-02-30", "out of range"),
        ("2030-05-31 25:00", "no such time of day"),
        ("2030-05-31 13:00 pm", "no hour before pm"),
        ("2030-05-31 18:00 +19", "no such time zone"),
        ("friday", "write it as"),
    ],
)
def test_what_is_unclear_is_refused_with_the_cause(text, why):
    with pytest.raises(InputError, match=why):
        parse_moment(text, NOW)
