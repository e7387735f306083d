import io

import numpy as np
import pytest
from matplotlib.image import imread

import mic_core as mc
from mic_core.mic.details.curves import observed_shares
from mic_core.reports import style
from mic_core.reports.mic import charts
from mic_core.reports.mic.triangulation import triangulation_chart
from mic_core.reports.render.figures import to_image
from tests.support import BACK_PAIN


@pytest.fixture
def result(back_pain):
    return mc.estimate_mic(back_pain, **BACK_PAIN, n_resamples=200)


def trace(figure, name):
    return next(trace for trace in figure.data if trace.name == name)


def test_densities_are_on_the_users_scale_with_the_mics_marked(result):
    figure = charts.density_plot(result)
    improved = trace(figure, "Improved")
    assert np.trapezoid(improved.y, improved.x) == pytest.approx(1, abs=0.01)
    assert np.trapezoid(improved.x * improved.y, improved.x) == pytest.approx(
        result.estimates["mean_change"].estimate, abs=0.3
    )
    assert trace(figure, "Adjusted (2017)").x[0] == result.estimates["adjusted"].estimate < 0


def test_the_chart_of_observed_shares_marks_half_and_every_mic(result):
    figure = charts.shares_plot(result, observed_shares(result.study, typical=True))
    marks = {line.name: line.x[0] for line in figure.data if line.showlegend and line.name not in ("Observed", "Half")}
    assert list(marks.values()) == list(result.to_frame()["estimate"].drop(["mean_change", "minimal_change"]))
    assert any(list(line.y) == [0.5, 0.5] for line in figure.data)
    assert trace(figure, "Observed").y[0] > 0.9 > 0.6 > trace(figure, "Observed").y[-1]


def test_the_logistic_curve_reaches_the_proportion_at_the_predictive_mic(result):
    fitted = trace(charts.logistic_plot(result), "Fitted")
    assert np.interp(result.summary.predictive, fitted.x, fitted.y) == pytest.approx(result.proportion, abs=1e-3)
    assert fitted.y[0] > fitted.y[-1]


def test_the_roc_mic_lies_on_the_roc_curve(result):
    _, curve, best = charts.roc_plot(result).data
    assert max(curve.y - curve.x) == pytest.approx(best.y[0] - best.x[0])


def test_a_users_label_stays_text_on_screen_and_in_print():
    label = r"<b>$\frac$ 5%{x}"
    figure = style.figure(
        "Title", [style.line([0, 1], [0, 1], style.literal(label), "#FF0000")], style.axis("x"), style.axis("y")
    )
    assert not set("<>$%") & set(figure.data[0].name)
    assert r"&lt;b&gt;$\frac$ 5%{x}" in to_image(figure, "svg").decode()


def test_a_png_is_print_size_and_shows_the_methods_colour(result):
    pixels = imread(io.BytesIO(to_image(triangulation_chart(result).figure, "png")))
    assert pixels.shape[1] == 2100
    assert (np.round(pixels[..., :3] * 255) == [0x00, 0x9E, 0x73]).all(axis=2).sum() > 500


@pytest.mark.parametrize("sign", [1, -1])
def test_each_curves_name_stands_clear_of_all_the_curves(sign):
    shares = np.linspace(0, 1, 101)
    starts = {"middle": 20, "furthest": 30, "nearest": 10}
    curves = [style.line(sign * (start - 10 * shares), shares, name, "#000000") for name, start in starts.items()]
    names = style.cumulative_labels(curves, sign)
    assert [name["text"] for name in names] == ["furthest", "middle", "nearest"]
    furthest, middle, nearest = names
    for name in (furthest, middle):
        assert sign * name["x"] == pytest.approx(starts["furthest"] - 10 * name["y"], abs=0.11)
        assert (name["xanchor"], name["yanchor"]) == ("left" if sign > 0 else "right", "bottom")
    assert sign * nearest["x"] == pytest.approx(starts["nearest"] - 10 * nearest["y"], abs=0.11)
    assert (nearest["xanchor"], nearest["yanchor"]) == ("right" if sign > 0 else "left", "top")
