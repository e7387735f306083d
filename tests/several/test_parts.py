"""A paper as its parts. The expected specs are written out by hand, or are those of the bundled example."""

import json
import random

import pandas as pd
import pytest

import mic_core as mc
from mic_core import examples
from mic_core.several.grid import fill_in_columns
from mic_core.several.lists import paper_of
from mic_core.several.paper import Combination, FollowUp, Kept, WholePaper
from mic_core.several.places import shared_words
from mic_core.several.product import specs_of
from mic_core.several.saved import all_specs, open_paper, save_paper

TABLE = mc.read_file(examples.PAPER.data)
SPECS = [spec.replace(n_resamples=0) for spec in examples.PAPER.several]
PAIN, SUCCESS, FUNCTION = SPECS[0], SPECS[1], SPECS[4]
BETTER, SAME, WORSE = ["A little better", "Much better"], ["No change"], ["Much worse", "A little worse"]


def columns(specs):
    return [(*spec.follow_up, spec.anchor, spec.direction) for spec in specs]


def described(*results):
    paper = WholePaper()
    for at, spec, *left_out in results:
        paper.describe(Combination(*at), spec, left_out)
        fill_in_columns(paper, TABLE.frame.columns)
    return paper


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_entry_gives_the_same_specs_in_the_same_order(seed):
    entries = [((0, 0, 0), PAIN), ((0, 1, 0), SUCCESS), ((1, 0, 0), FUNCTION), ((0, 0, 1), SPECS[2])]
    in_order = all_specs(described(*entries), TABLE)
    assert sorted(columns(in_order)) == sorted(columns(SPECS[:8]))
    random.Random(seed).shuffle(entries)
    assert all_specs(described(*entries), TABLE) == in_order


def test_an_edit_reaches_every_result_of_its_part_and_no_other():
    paper = paper_of(SPECS, TABLE)
    edited = PAIN.replace(instrument="Ache", score_reliability=0.8, missing={"pain_3m": [999]}, threshold=-12, seed=5)
    paper.describe(Combination(), edited, [])
    specs = all_specs(paper, TABLE)
    assert [spec.seed for spec in specs] == [5] * 12
    for spec in specs:
        is_pain = spec.baseline == PAIN.baseline
        expected = ("Ache", 0.8, -12, {spec.follow_up[0]: (999,)}) if is_pain else (spec.instrument, 0.9, None, {})
        assert (spec.instrument, spec.score_reliability, spec.threshold, dict(spec.missing)) == expected
    assert list(mc.run(specs, TABLE).combined["score"]) == ["Ache", "Function", "Sleep"]


def test_another_instrument_takes_nothing_from_the_one_that_it_replaces():
    paper = described(((0, 0, 0), PAIN), ((0, 0, 1), SPECS[2]), ((0, 0, 0), FUNCTION))
    assert [spec.follow_up for spec in all_specs(paper, TABLE)] == [("function_3m",), ("function_12m",)]


def test_an_empty_cell_means_not_measured_and_names_do_not_fill_it_again():
    paper = paper_of(SPECS[:4], TABLE)
    paper.anchors[1].columns[1] = []
    assert not fill_in_columns(paper, TABLE.frame.columns)
    assert sorted(columns(all_specs(paper, TABLE))) == sorted(columns(SPECS[:3]))


def test_a_number_in_a_name_is_taken_for_a_visit_only_if_it_is_that_of_the_scores():
    names = ["pain_0", "pain_1", "pain_2", "q2", "q7", "gpe_1", "gpe_2"]
    paper = WholePaper()
    spec = PAIN.replace(baseline="pain_0", follow_up="pain_1", anchor="q7")
    paper.describe(Combination(), spec, [])
    paper.describe(Combination(anchor=1), spec.replace(anchor="gpe_1"), [])
    paper.follow_ups[1], paper.scores[0].columns[1] = FollowUp(), ["pain_2"]
    fill_in_columns(paper, names)
    assert [anchor.columns.get(1) for anchor in paper.anchors.values()] == [None, ["gpe_2"]]


def test_an_answer_that_is_left_out_stays_out_in_the_other_direction():
    paper = described(((0, 0, 0), PAIN.replace(unchanged=["A little worse", *SAME]), "Much worse"))
    assert set(paper.anchors[0].cut("improvement")["unchanged"]) == {"A little worse", *SAME}
    worse = PAIN.replace(direction="deterioration", changed=WORSE, unchanged=SAME)
    paper.describe(Combination(direction="deterioration"), worse, BETTER)
    groups = [(set(spec.changed), set(spec.unchanged)) for spec in all_specs(paper, TABLE)]
    assert groups == [(set(BETTER), {"A little worse", *SAME}), (set(WORSE), set(SAME))]


def test_an_anchor_without_a_cut_says_so_and_gives_no_spec():
    worse = PAIN.replace(direction="deterioration", changed=WORSE, unchanged=SAME + BETTER)
    paper = described(((0, 0, 0), PAIN), ((0, 1, 0), SUCCESS), ((0, 0, 0, "deterioration"), worse))
    lacking = {at: spec for at, spec in specs_of(paper, TABLE).items() if isinstance(spec, mc.InputError)}
    assert list(lacking) == [(0, 1, 0, "deterioration")]


def test_a_long_files_choices_follow_every_visit():
    wide = TABLE.frame.assign(age=lambda frame: frame.index % 50 + 20)
    visits = [
        wide.assign(visit=visit, pain=wide[f"pain_{visit}"], change=wide.get(f"change_{visit}"))
        for visit in ("baseline", "12m", "3m")
    ]
    long = mc.read_file(
        pd.concat(visits)[["synthetic_id", "age", "visit", "pain", "change"]].to_csv(index=False).encode()
    )
    reshaping = {"id": "synthetic_id", "visit": "visit", "baseline": "baseline", "follow_up": "12m"}
    choices = {"baseline": "pain (baseline)", "follow_up": "pain (12m)", "anchor": "change (12m)"}
    spec = PAIN.replace(**choices, reshaping=reshaping, characteristics="age (12m)", missing={"pain (12m)": [999]})
    paper = described(((0, 0, 0), spec))
    paper.follow_ups[1] = FollowUp("3m")
    specs = all_specs(paper, long)
    assert [dict(spec.missing) for spec in specs] == [{"pain (3m)": (999,)}, {"pain (12m)": (999,)}]
    expected = mc.run([PAIN, SPECS[2]], TABLE).combined
    assert list(mc.run(specs, long).combined["estimate"]) == pytest.approx(list(expected["estimate"]))


def test_a_kept_result_is_never_crossed_or_combined():
    paper = described(((0, 0, 0), PAIN))
    paper.kept.append(Kept(PAIN))
    assert all_specs(paper, TABLE) == [PAIN]
    strict = {"changed": BETTER[1:], "unchanged": WORSE + SAME + BETTER[:1]}
    paper.kept = [Kept(PAIN.replace(**strict)), Kept(SUCCESS)]
    paper.describe(Combination(score=1), FUNCTION, [])
    combined = mc.run(all_specs(paper, TABLE), TABLE).combined
    expected = [("Pain", "", 1), ("Pain", "counting Much better", 1), ("Pain", "kept", 1), ("Function", "", 1)]
    assert list(combined[["score", "label", "used"]].itertuples(index=False, name=None)) == expected


def test_the_first_cut_of_an_anchor_is_its_main_one_for_every_score():
    strict = {"changed": BETTER[1:], "unchanged": WORSE + SAME + BETTER[:1]}
    results = mc.run([PAIN, FUNCTION.replace(**strict), PAIN.replace(**strict), FUNCTION], TABLE)
    assert list(results.to_frame()["label"]) == ["", "counting Much better", "counting Much better", ""]


ODD_ONES = [
    PAIN.replace(where={"success_3m": ["Yes"]}),
    FUNCTION.replace(score_reliability=0.7),
    SPECS[2].replace(anchor="change_3m", column_names={}),
    SPECS[6].replace(missing={"function_12m": [50]}),
    SPECS[3].replace(threshold=-20),
    PAIN.replace(direction="deterioration", changed=WORSE, unchanged=SAME),
    SUCCESS.replace(baseline=(), follow_up=(), score="pain_3m"),
]


@pytest.mark.parametrize("seed", range(12))
def test_any_list_opens_with_the_same_results_and_is_saved_whole(seed):
    chance = random.Random(seed)
    specs = chance.sample(SPECS, chance.randint(1, 8)) + chance.sample(ODD_ONES, chance.randint(0, 4))
    chance.shuffle(specs)
    paper = paper_of(specs, TABLE)

    def figures(specs):
        results = mc.run(specs, TABLE)
        return sorted((result.n, round(result.headline.estimate, 9), result.spec.threshold or 0) for result in results)

    assert figures(all_specs(paper, TABLE)) == figures(specs)
    saved = save_paper(paper, TABLE)
    assert open_paper(mc.load_specs(saved), json.loads(saved)["paper"], TABLE) == paper


def test_a_product_opens_without_a_kept_result_even_if_a_code_was_named_at_one_visit_only():
    specs = [spec.replace(missing={"pain_12m": [999]}) if "pain_12m" in spec.columns else spec for spec in SPECS[:-1]]
    paper = paper_of(specs, TABLE)
    assert (len(paper.scores), len(paper.anchors), len(paper.follow_ups)) == (3, 2, 2)
    assert (paper.kept, paper.dropped) == ([], [(2, 1, 1, "improvement")])


@pytest.mark.parametrize("parts", [None, 3, {"pairs": [["scores", 1]]}, "of other specs"])
def test_a_file_that_was_edited_goes_by_its_specs(parts):
    if isinstance(parts, str):
        parts = json.loads(save_paper(paper_of(SPECS, TABLE), TABLE))["paper"]
    assert all_specs(open_paper([FUNCTION], parts, TABLE), TABLE) == [FUNCTION]


@pytest.mark.parametrize(
    ("columns", "name"),
    [
        (["Pre-Op Q EQ VAS", "Post-Op Q EQ VAS"], "EQ VAS"),
        (["Knee Pre-Op Q Score", "Knee Post-Op Q Score"], "Knee Score"),
        (["Serum vitamin D pre", "Serum vitamin D post"], "Serum vitamin D"),
        (["baseline T score", "final T score"], "T score"),
    ],
)
def test_a_default_name_is_what_the_columns_share(columns, name):
    assert shared_words(columns) == name
