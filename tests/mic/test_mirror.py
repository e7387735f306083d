"""Turning the scale over turns every figure over, with its interval. A dropped sign cannot survive this."""

import numpy as np
import pytest

import mic_core as mc
from mic_core.intervals import Estimate
from tests.support import simulated

WORDS = ["Much worse", "A little worse", "No change", "A little better", "Much better"]
TABLE = simulated(n=700, items=6, gmic=3, proportion=0.65, anchor_reliability=0.7)
ITEMS = {visit: list(TABLE.filter(regex=f"item_.*_{visit}")) for visit in ("baseline", "follow_up")}
TABLE = TABLE.assign(**{visit: TABLE[items].sum(axis=1) for visit, items in ITEMS.items()})
TABLE = TABLE.eval("delta = follow_up - baseline").assign(site=np.resize(["a", "b"], len(TABLE)))
# Each of the simulated groups is split into answers, which overlap in their changes.
FELT = TABLE["delta"] + np.random.default_rng(0).normal(0, 3, len(TABLE))
TABLE["place"] = np.where(TABLE["improved"], 3 + (FELT > 6), np.digitize(FELT, [-3, 0]))
SCORES = ["baseline", "follow_up", "delta", *ITEMS["baseline"], *ITEMS["follow_up"]]

TOTALS = {"baseline": "baseline", "follow_up": "follow_up", "score_reliability": 0.8}
DESIGNS = {
    "totals": TOTALS,
    "a stated anchor reliability": TOTALS | {"anchor_reliability": 0.7},
    "led by the model": TOTALS | {"lead": "model_based"},
    "a change alone": {"change": "delta"},
    "items": ITEMS | {"item_level": True},
    "a state": {"score": "follow_up"},
    "a state without the model": {"score": "follow_up", "model_based": False},
}


def analyse(design, flip=1, direction="improvement"):
    """The same patients, on a scale that `flip` may turn over. In deterioration, their change is called worse."""
    words = WORDS if direction == "improvement" else WORDS[::-1]
    table = TABLE.assign(rating=np.array(words)[TABLE["place"]], **(flip * TABLE[SCORES]))
    spec = mc.StudySpec(
        **DESIGNS[design],
        anchor="rating",
        changed=words[3:],
        unchanged=words[:3],
        direction=direction,
        higher_is_better=(flip > 0) == (direction == "improvement"),
        missing={name: [] for name in SCORES},
        entry_rule=False,
        subgroup="site",
        n_resamples=300,
    )
    return mc.run(spec, table)


def signed_figures(result):
    """Every figure that turns over with the scale, by name."""
    sizes = result.triangulation["kind"] == "distribution"
    figures = {f"table {row.Index}": Estimate(*row[2:]) for row in result.triangulation[~sizes].itertuples()}
    figures |= {f"use {row.Index}": Estimate(*row[1:]) for row in result.uses.itertuples()}
    figures |= {f"threshold {place}": Estimate(value) for place, value in enumerate(result.sensitivity_thresholds)}
    figures |= result.estimates | {"span": Estimate(0, *result.span)}
    if result.plausible_range:
        figures["range"] = Estimate(0, *result.plausible_range)
    for gap in result.subgroups.differences if result.subgroups else ():
        gaps = gap.sensitivity | {"primary": gap.headline, "adjusted": gap.adjusted, "predictive": gap.predictive}
        gaps |= {"lowest reliability": gap.at_lowest_reliability} if gap.at_lowest_reliability else {}
        figures |= {f"difference {key}": estimate for key, estimate in gaps.items()}
    return figures


def unsigned_figures(result):
    sizes = result.triangulation.query("kind == 'distribution'")["estimate"]
    accuracy = result.accuracy_at(result.headline.estimate).to_numpy().ravel()
    return [*sizes, *accuracy, *result.by_answer["reach"], result.anchor_correlation.low, result.auc]


def assert_mirrored(result, mirrored, flip):
    expected, found = signed_figures(result), signed_figures(mirrored)
    assert found.keys() == expected.keys()
    for name, estimate in expected.items():
        other = found[name].signed(flip)
        ends = [[each.estimate, each.low, each.high] for each in (other, estimate)]
        np.testing.assert_allclose(*ends, atol=1e-4, err_msg=name)
    np.testing.assert_allclose(unsigned_figures(mirrored), unsigned_figures(result), atol=1e-9)
    assert [finding.code for finding in mirrored.findings] == [finding.code for finding in result.findings]


@pytest.mark.parametrize("design", DESIGNS)
def test_every_figure_is_mirrored(design):
    result = analyse(design)
    assert result.doubt is None and np.isfinite(result.subgroups.differences[0].headline.low)
    mirrors = [(-1, "improvement")]
    if not result.spec.is_state:
        mirrors += [(1, "deterioration"), (-1, "deterioration")]
    for flip, direction in mirrors:
        mirrored = analyse(design, flip, direction)
        assert_mirrored(result, mirrored, flip)
        for name, part in result.subgroups.results.items():
            assert_mirrored(part, mirrored.subgroups.results[name], flip)
