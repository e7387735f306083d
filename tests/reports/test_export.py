import io
import os
import warnings

import pytest
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from mic_core.reports import style
from mic_core.reports.render.figures import to_image
from mic_core.reports.render.figures.canvas import draw_canvas
from mic_core.reports.render.figures.lettering import families_for

LABELS = {"Chinese": "明显好转", "Japanese": "とても良くなった", "Thai": "ดีขึ้นมาก", "Hindi": "स्थिति बेहतर"}


def labelled(text):
    return style.figure("", [style.bars([0], [1], text, "#000000")], style.axis(text), style.rows_axis([text]))


def only_axes(figure):
    (axes,) = draw_canvas(figure).axes
    return axes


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


def test_stacked_panels_keep_their_order_and_their_own_scales():
    traces = [
        style.line([8, 14], [0, 0], "", "#000000"),
        style.line([0.1, 0.2], [0, 0], "", "#000000", xaxis="x2", yaxis="y2"),
    ]
    second = {"xaxis2": style.axis("EQ-5D"), "yaxis2": style.axis("", domain=[0, 0.2])}
    top, bottom = draw_canvas(
        style.figure("", traces, style.axis("Oxford"), style.axis("", domain=[0.4, 1]), **second)
    ).axes
    assert top.get_position().y0 > bottom.get_position().y1
    assert top.get_position().height == pytest.approx(3 * bottom.get_position().height)
    assert [*top.dataLim.intervalx, *bottom.dataLim.intervalx] == pytest.approx([8, 14, 0.1, 0.2])


def test_shares_are_labelled_as_percentages_with_the_decimals_that_they_need():
    axis = {"tickformat": ".0%", "tickvals": [-0.1, 0, 0.025]}
    axes = only_axes(style.figure("", [style.line([0, 1], [-0.1, 0.1], "", "#000000")], {}, axis))
    assert [label.get_text() for label in axes.get_yticklabels()] == ["−10%", "0%", "2.5%"]


@pytest.mark.parametrize("name", ["_a long name for a subgroup, as users give", "很" * 45])
def test_long_names_stay_on_the_canvas(name):
    names = [f"{name}{row}" for row in range(12)]
    traces = [style.points([row], [row], label, "#000000") for row, label in enumerate(names)]
    canvas = draw_canvas(style.figure("", traces, {}, style.rows_axis(names)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas.draw_without_rendering()
        extents = [text.get_window_extent() for text in canvas.findobj(Text) if text.get_text() == f"{name}11"]
    assert len(extents) >= 2 and all(box.x0 >= 0 and box.x1 <= canvas.bbox.x1 and box.y0 >= 0 for box in extents)
