"""Draw Home's pictures from the pages' own charts: python -m scripts.make_home_pictures"""

from pathlib import Path

from plotly.graph_objects import Figure

import mic_core as mc
from mic_core import examples
from mic_core.reports.battery.charts import index_plot
from mic_core.reports.battery.rate_charts import people_plot
from mic_core.reports.mic.charts import density_plot
from mic_core.reports.render.figures.canvas import draw_canvas
from mic_core.reports.review.charts import forest_plot
from mic_core.reports.simulation.charts import curve_plot
from mic_core.reports.simulation.replication_charts import nelson_figure_1
from mic_core.reports.style import LiveFigure
from mic_core.reports.trial.charts import cumulative_plot
from mic_core.simulation.theory import large_sample_curves
from mic_core.ui.home.cards import PICTURES

_INCHES = (2.4, 2.0)
_DOTS_PER_INCH = 90


def charts() -> dict[str, Figure | LiveFigure]:
    """A chart of synthetic data for each page."""
    assert examples.BACK_PAIN.spec is not None and examples.TRIAL.spec is not None
    study = mc.run(examples.BACK_PAIN.spec, examples.BACK_PAIN.data)
    trial = mc.run(examples.TRIAL.spec, examples.TRIAL.data)
    assert isinstance(study, mc.MicResult) and isinstance(trial, mc.TrialResult)
    review = mc.adjust_review(mc.read_table(examples.REVIEW.data), higher_is_better=True)
    battery = [mc.Measure(name, True, mc.Norms(100, 15, 0.8)) for name in "ABCDE"]
    person = mc.assess_battery([[[100] * 5, [76, 104, 93, 80, 108]]], battery)
    settings = mc.Settings(proportion=0.8, anchor_reliability=0.7)
    return {
        "analyse": density_plot(study),
        "responders": cumulative_plot(trial),
        "adjust": forest_plot(review),
        "reliable_change": index_plot(person),
        "base_rates": people_plot(mc.base_rates(5)[1], 1),
        "simulate": curve_plot(settings, large_sample_curves(settings.population), {}, "log_odds"),
        "replicate": nelson_figure_1(),
    }


def save_picture(chart: Figure | LiveFigure, path: Path) -> None:
    """Without lettering, which would be too small to read, and without a background, so that it suits both themes."""
    canvas = draw_canvas(Figure(chart.data, chart.layout))
    canvas.legends.clear()
    for axes in canvas.axes:
        axes.set_axis_off()
        for text in list(axes.texts):
            text.remove()
    canvas.set_size_inches(*_INCHES)
    canvas.savefig(path, dpi=_DOTS_PER_INCH, transparent=True)


if __name__ == "__main__":
    for page, chart in charts().items():
        save_picture(chart, PICTURES / f"{page}.png")
