"""What a visitor does with a paper of several results."""

import mic_core as mc


def _switch(page, label):
    return next(switch for switch in page.app.segmented_control if switch.label.startswith(label))


def show_all(page):
    _switch(page, "Show").set_value(True)
    return page.run()


def _value_named(widget, name):
    """The widget shows the name of each value, and the test knows only the name."""
    candidates = [*range(12), "improvement", "deterioration"]
    for value in candidates:
        try:
            if name in widget.format_func(value).replace("\\", ""):
                return value
        except KeyError:
            continue
    raise AssertionError(f"No {name!r} among {widget.options}")


def open_part(page, kind, name):
    """`kind` is "Score", "Anchor", "Follow-up" or "Direction"."""
    switch = _switch(page, f"{kind} in the form")
    switch.set_value(_value_named(switch, name))
    return page.run()


def drop(page, *names):
    """Exactly these results are dropped afterwards."""
    return page.set("Dropped results", list(names))


def saved_specs(page):
    return mc.load_specs(page.offered_file("Save choices"))
