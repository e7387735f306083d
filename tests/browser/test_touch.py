"""The sliders under a finger, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import TIME_LIMIT_MS, answer


@pytest.fixture(scope="module")
def page(chromium):
    """One phone serves these tests, and each visit is a new session."""
    with chromium.new_context(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True) as context:
        context.set_default_timeout(TIME_LIMIT_MS)
        yield context.new_page()


def open_charts(page, url):
    page.goto(url)
    page.locator(".live-chart").last.locator(".trace").first.wait_for(state="attached")


def swipe(page, slider, start, across, down):
    """Put a finger at the share `start` of the track and move it. Returns a function that lifts it."""
    box, session = slider.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + start * box["width"], box["y"] + box["height"] / 2
    for step in range(11):
        finger = {"x": x + across * step / 10, "y": y + down * step / 10}
        session.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [finger]}
        )
    return lambda: session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_swipe_scrolls_past_a_slider_and_a_tap_or_a_drag_moves_it(page, server):
    open_charts(page, f"{server}/simulate")
    slider = page.get_by_role("slider", name="Proportion improved")
    typed = page.get_by_role("textbox", name="Proportion improved")
    slider.scroll_into_view_if_needed()
    swipe(page, slider, 0.9, 0, -90)()
    page.wait_for_function("document.querySelector(':has(> .st-key-side-panel)').scrollTop > 20")
    expect(typed).to_have_value("0.5")
    slider.tap(position={"x": 2, "y": 18})
    expect(answer(page)).to_contain_text("With 5% improved")
    swipe(page, slider, 0.3, 240, 4)()
    expect(answer(page)).to_contain_text("With 95% improved")


def test_a_lesson_on_a_phone_shows_a_chart_during_a_drag(page, server):
    open_charts(page, f"{server}/simulate?lesson=2")
    slider = page.get_by_role("slider")
    lift = swipe(page, slider, 0.5, -120, 0)
    expect(page.locator(".live-chart").last).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".live-chart").last).to_contain_text("Predictive")
    expect(slider).to_be_in_viewport(ratio=0.99)
    lift()


def test_a_swipe_that_starts_on_a_lessons_slider_scrolls_the_page(page, server):
    open_charts(page, f"{server}/simulate?lesson=2")
    swipe(page, page.get_by_role("slider"), 0.8, 0, -300)()
    expect(page.locator("h1")).not_to_be_in_viewport()
    expect(page.get_by_role("textbox", name="Proportion improved")).to_have_value("0.5")


def test_a_finger_drags_and_a_screen_reader_is_told_what(page, server):
    open_charts(page, f"{server}/simulate")
    slider = page.get_by_role("slider", name="Proportion improved")
    expect(slider).to_have_accessible_description(re.compile("It sets the mean change"))
    expect(page.get_by_role("slider", name="Ceiling")).to_have_attribute("aria-valuetext", "None")
    lift = swipe(page, slider, 0.5, 0.499 * slider.bounding_box()["width"], 0)
    expect(answer(page)).to_contain_text("With 95% improved")
    expect(page.locator(".live-chart").first).to_be_in_viewport()
    lift()
