"""Draw a Plotly figure again with Matplotlib, which needs no browser, for PNG and SVG files and for reports.

It draws what the functions of reports/style.py make, and no other part of Plotly.
"""

import io
import threading
import warnings

from plotly.graph_objects import Figure

from mic_core.reports.style import LiveFigure

# Matplotlib's settings and font cache are shared, and each visitor has a thread.
_DRAWING = threading.Lock()
_DOTS_PER_INCH = 300
_SETTINGS = {"text.parse_math": False, "axes.formatter.useoffset": False, "axes.axisbelow": True, "font.size": 8.5}


def to_image(figure: Figure | LiveFigure, kind: str) -> bytes:
    """`kind` is "png", at 300 dots per inch, or "svg". The title is left out, since a journal sets the caption."""
    # Matplotlib is slow to load, and most visits save no figure.
    from matplotlib import style

    from mic_core.reports.render.figures.canvas import draw_canvas, write_png

    buffer = io.BytesIO()
    with _DRAWING, warnings.catch_warnings(), style.context(_SETTINGS, after_reset=True):
        # Such a warning would put the user's text in the log.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        canvas = draw_canvas(Figure(figure.data, figure.layout))
        if kind == "png":
            write_png(canvas, buffer, _DOTS_PER_INCH)
        else:
            canvas.savefig(buffer, format=kind)
    return buffer.getvalue()
