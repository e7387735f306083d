import pytest

import mic_core as mc
from mic_core.battery.norms_file import HEADINGS, battery_from_frame, battery_to_frame, norm_columns, unused_headings
from mic_core.tables.export import to_csv
from tests.support import FIXTURES

TOTAL = mc.Measure("Total", True, mc.Norms(103, 10, 0.76, 109, 8, 100))


def unused(frame):
    return unused_headings(frame.columns, norm_columns(frame.columns))


def test_a_file_of_version_1_loads_whole():
    """The released dashboard saved this file. It must never be edited."""
    frame = mc.read_table(FIXTURES / "norms_version_1.csv")
    estimated = (83.19166666666666, 7.912648987892882, 0.5564939554503868, 84.50833333333334, 8.838414848309188, 120)
    assert battery_from_frame(frame) == [
        mc.Measure("Word memory", True, mc.Norms(*estimated)),
        mc.Measure("=RT; sec", False, mc.Norms(0.5123456789, 0.07, 0.7)),
        TOTAL,
        mc.Measure("Gedächtnis", True, mc.Norms(None, 1.234, 0.625)),
    ]
    assert unused(frame) == []


def test_norms_survive_a_download_with_their_synthetic_mark():
    battery = [
        mc.Measure("=RT; sec", False, mc.Norms(0.5123456789, 0.07, 0.7), synthetic=True),
        TOTAL,
        mc.Measure("Gedächtnis", True, mc.Norms(None, 1.234, 0.5)),
    ]
    assert battery_from_frame(mc.read_table(to_csv(battery_to_frame(battery)))) == battery


@pytest.mark.parametrize("name", ["Total", "Reaction time"])
def test_a_last_test_on_another_scale_is_no_summary_row(name):
    battery = [mc.Measure(test, True, mc.Norms(40 + 3 * n, 5 + n, 0.8)) for n, test in enumerate("ABCDEFGHIJKL")]
    battery.append(mc.Measure(name, False, mc.Norms(612.5, 88.5, 0.7)))
    assert battery_from_frame(mc.read_table(to_csv(battery_to_frame(battery)))) == battery


@pytest.mark.parametrize(
    "headings",
    [
        "test,better,mean1,sd1,reliability,mean2,sd2,n",
        ",".join(HEADINGS.values()),
        "Measure,Direction,M1,S1,r,M2,S2,N",
        "Test name,Better,Pre mean,SD (pre),Test-retest reliability,Post mean,SD at follow-up,Sample size",
        "scale,better,mean_t0,sd_t0,r12,mean_t1,sd_t1,size",
        "ｔｅｓｔ,better,Mean,SD,Retest r,Mean T2,SD T2,n",
    ],
)
def test_the_obvious_headings_are_understood(headings):
    frame = mc.read_table(f"{headings}\nTotal,Higher is better,103,10,0.76,109,8,100\n".encode())
    assert battery_from_frame(frame) == [TOTAL] and unused(frame) == []


def test_a_heading_that_is_not_used_is_named():
    frame = mc.read_table(b"test,better,mean_1,sd_1,reliability,later mean,name\nTotal,higher,103,10,0.76,109,x\n")
    assert unused(frame) == ["later mean", "name"]
    with pytest.raises(mc.InputError, match=r"lacks “Baseline SD”\. These headings were not understood: “spread”"):
        battery_from_frame(mc.read_table(b"test,better,spread,reliability\nTotal,higher,10,0.76\n"))


def test_two_headings_for_one_norm_are_refused():
    with pytest.raises(mc.InputError, match="“SD” and “sd1” mean the same"):
        battery_from_frame(mc.read_table(b"test,better,SD,sd1,r\nTotal,higher,10,12,0.76\n"))
