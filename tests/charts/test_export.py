import io
import os
import warnings

import numpy as np
import plotly.graph_objects as go
import pytest
from matplotlib.font_manager import fontManager
from matplotlib.image import imread
from matplotlib.text import Text
from plotly.subplots import make_subplots
from plotly.validator_cache import ValidatorCache

from mic_core.charts.export import to_image
from mic_core.charts.export.canvas import draw_canvas
from mic_core.charts.export.lettering import families_for

LABELS = {"Chinese": "明显好转", "Japanese": "とても良くなった", "Thai": "ดีขึ้นมาก", "Hindi": "स्थिति बेहतर"}


def labelled(text):
    return go.Figure(go.Bar(y=[text], x=[1], name=text, text=[text], orientation="h"), {"xaxis_title": text})


def only_axes(figure):
    (axes,) = draw_canvas(figure).axes
    return axes


def boxes(figure):
    return [tuple(np.round(patch.get_bbox().extents, 6)) for patch in only_axes(figure).patches]


@pytest.fixture
def fonts():
    if not os.environ.get("CI") and any(len(families_for(label)) == 1 for label in LABELS.values()):
        pytest.skip("needs fonts for Chinese, Japanese, Thai and Hindi")


def test_a_saved_figure_has_no_title():
    svg = to_image(labelled("Knee").update_layout(title="Heading"), "svg").decode()
    assert "Knee" in svg and "Heading" not in svg


@pytest.mark.parametrize("language", LABELS)
def test_every_letter_of_a_label_has_a_glyph(fonts, language):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        draw_canvas(labelled(LABELS[language])).savefig(io.BytesIO(), dpi=30)
    assert "LastResort" not in to_image(labelled(LABELS[language]), "svg").decode()


def test_a_font_that_was_installed_after_the_first_use_is_found(fonts, monkeypatch):
    monkeypatch.setattr(fontManager, "ttflist", [font for font in fontManager.ttflist if font.name == "DejaVu Sans"])
    assert len(families_for(LABELS["Thai"])) == 2


def test_a_letter_that_no_font_has_is_not_logged(recwarn, caplog):
    assert "LastResort" in to_image(labelled("\U00030000"), "svg").decode()
    assert not recwarn.list and not caplog.records


def test_every_plotly_symbol_is_drawn():
    symbols = ValidatorCache.get_validator("scatter.marker", "symbol").values
    places = np.arange(len(symbols))
    lines = only_axes(go.Figure(go.Scatter(x=places, y=places, mode="markers", marker_symbol=symbols))).lines
    drawn = dict(zip(symbols, lines, strict=True))
    assert (drawn["square-open"].get_marker(), drawn["square-open"].get_markerfacecolor()) == ("s", "none")
    assert drawn["square-open"].get_markeredgewidth() > 0 and drawn["hourglass"].get_marker() == "o"


def test_bars_stand_side_by_side_or_on_each_other():
    def bars(mode):
        return go.Figure([go.Bar(x=["a", "b"], y=y) for y in ([1, 2], [3, -4])], {"barmode": mode})

    assert boxes(bars("group")) == [(-0.4, 0, 0, 1), (0.6, 0, 1, 2), (0, 0, 0.4, 3), (1, 0, 1.4, -4)]
    assert boxes(bars("stack"))[2:] == [(-0.4, 1, 0.4, 4), (0.6, 2, 1.4, -2)]
    assert boxes(bars("relative"))[2:] == [(-0.4, 1, 0.4, 4), (0.6, 0, 1.4, -4)]


def test_horizontal_bars_are_named_from_the_top_and_carry_their_text():
    bar = go.Bar(y=["first", "second"], x=[0.2, 0.6], orientation="h", text=["20%", "60%"], textposition="outside")
    axes = only_axes(go.Figure(bar, {"yaxis_autorange": "reversed"}))
    assert [label.get_text() for label in axes.get_yticklabels()] == ["first", "second"] and axes.yaxis_inverted()
    assert [(text.get_text(), text.xy, text.get_ha()) for text in axes.texts] == [
        ("20%", (0.2, 0), "left"),
        ("60%", (0.6, 1), "left"),
    ]


def test_stacked_panels_keep_their_order_their_own_scales_and_their_names():
    figure = make_subplots(2, 1, subplot_titles=["Oxford", "EQ-5D"], row_heights=[3, 1])
    figure.add_scatter(x=[10], y=[0], mode="markers", error_x={"array": [4], "arrayminus": [2]}, row=1, col=1)
    figure.add_scatter(x=[0.1, 0.2], y=[0, 0], row=2, col=1)
    top, bottom = draw_canvas(figure).axes
    assert top.get_position().y0 > bottom.get_position().y1
    assert top.get_position().height == pytest.approx(3 * bottom.get_position().height)
    assert [*top.dataLim.intervalx, *bottom.dataLim.intervalx] == pytest.approx([8, 14, 0.1, 0.2])
    assert [[text.get_text() for text in axes.texts] for axes in (top, bottom)] == [["Oxford"], ["EQ-5D"]]


def test_a_line_across_the_panel_is_printed_at_its_value():
    figure = go.Figure(layout={"xaxis": {"range": [0, 4], "visible": False}, "yaxis": {"visible": False}})
    figure.update_layout(shapes=[{"type": "line", "x0": 1, "x1": 1, "y0": 0, "y1": 1, "yref": "paper"}])
    dark = imread(io.BytesIO(to_image(figure, "png")))[..., 0] < 0.5
    assert dark.any(axis=1).mean() > 0.95
    assert np.flatnonzero(dark.any(axis=0)).mean() / dark.shape[1] == pytest.approx(0.25, abs=0.01)


def test_shares_are_labelled_as_percentages_with_the_decimals_that_they_need():
    axis = {"tickformat": ".0%", "tickvals": [-0.1, 0, 0.025]}
    axes = only_axes(go.Figure(go.Scatter(x=[0, 1], y=[-0.1, 0.1]), {"yaxis": axis}))
    assert [label.get_text() for label in axes.get_yticklabels()] == ["−10%", "0%", "2.5%"]


def test_a_log_axis_takes_its_range_as_powers_of_ten():
    axes = only_axes(go.Figure(go.Scatter(x=[20, 500], y=[0, 1]), {"xaxis": {"type": "log", "range": [1, 3]}}))
    assert axes.get_xlim() == (10, 1000)


@pytest.mark.parametrize("name", ["_a long name for a subgroup, as users give", "很" * 45])
def test_long_names_stay_on_the_canvas(name):
    traces = [go.Scatter(x=[row], y=[f"{name}{row}"], name=f"{name}{row}", mode="markers") for row in range(12)]
    canvas = draw_canvas(go.Figure(traces))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas.draw_without_rendering()
        extents = [text.get_window_extent() for text in canvas.findobj(Text) if text.get_text() == f"{name}11"]
    assert len(extents) >= 2 and all(box.x0 >= 0 and box.x1 <= canvas.bbox.x1 and box.y0 >= 0 for box in extents)
