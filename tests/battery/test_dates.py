"""The order of one person's retests. Recall falls from 50 to 30 at retest 1 alone, which is an index of -2."""

import pandas as pd
import pytest

import mic_core as mc

SPEC = mc.BatterySpec(tests={"Recall": {"better": "higher", "sd_1": 10, "reliability": 0.5}})
TYPED, SWAPPED = "Retest 1, then retest 2", "Retest 2, then retest 1"


def person(baseline, *dates):
    scores = [30, 49, 51][: len(dates)]
    return pd.DataFrame(
        {"Recall baseline": 50, "Recall retest": scores, "baseline date": baseline, "retest date": dates}
    )


def offered(table, spec=SPEC):
    try:
        mc.run(spec, table)
    except mc.InputError as error:
        return {remedy.label: spec.replace(**remedy.changes) for remedy in error.remedies}
    return {}


@pytest.mark.parametrize(
    ("dates", "orders"),
    [
        (("", "2026-03-04", "2026-04-03"), []),
        (("", "2026-04-03", "2026-03-04"), [SWAPPED]),
        (("", "20 May 2026", "May 2, 2026"), [SWAPPED]),
        (("", "05/06/2026", "03/04/2026"), [SWAPPED]),
        (("", "03/04/2026", "05/06/2026"), []),
        (("", "03/04/2026", "04/03/2026"), [TYPED, SWAPPED]),
        (("", "04.03.26", "03.04.26"), [TYPED, SWAPPED]),
        (("25/01/2026", "03/04/2026", "04/03/2026"), [SWAPPED]),
        (("01/25/2026", "03/04/2026", "04/03/2026"), []),
        (("", "20 Dec", "5 Jan"), [TYPED, SWAPPED]),
        (("", "2 May", "9 May"), []),
        (("", "9 May 2026", "2 May"), [TYPED, SWAPPED]),
        (("", "2 May 2026", "2 May 2026"), []),
        (("", "day 9", "3"), []),
        (("", "2026-05-09", "", "2026-05-02"), ["Retest 3, then retest 2, then retest 1"]),
    ],
)
def test_retests_are_questioned_if_any_reading_of_their_dates_changes_their_order(dates, orders):
    assert list(offered(person(*dates))) == orders


def test_the_answer_is_about_the_retest_that_was_taken_last():
    table = person("", "03/04/2026", "04/03/2026")
    typed, swapped = (mc.report_text(mc.run(spec, table)) for spec in offered(table).values())
    assert "Retest 2: 0 of 1 score declined" in typed and "1 of 1 at retest 1" in typed
    assert "Retest 1: 1 of 1 score declined" in swapped and "0 of 1 at retest 2" in swapped


def test_an_order_holds_only_for_the_dates_that_it_was_given_for():
    answered = offered(person("", "2026-05-09", "2026-05-02"))[SWAPPED]
    assert list(offered(person("", "2026-05-09", "2026-05-03"), answered)) == [SWAPPED]
    assert mc.run(answered, person("", "2026-05-09", "2026-05-12")).spec == SPEC
