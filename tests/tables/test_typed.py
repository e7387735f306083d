import pytest

import mic_core as mc
from mic_core.tables.typed import typed_number


@pytest.mark.parametrize(
    ("text", "number"), [(".55", 0.55), ("15,6", 15.6), ("0,435", 0.435), ("1.234", 1.234), (" −2 ", -2), ("n/a", None)]
)
def test_typed_numbers(text, number):
    assert typed_number(text, "It") == number


@pytest.mark.parametrize(("text", "message"), [("1,234", "Enter 1.234 or 1234"), ("0.9 s", "not a number")])
def test_typed_text_that_is_no_clear_number(text, message):
    with pytest.raises(mc.InputError, match=message):
        typed_number(text, "It")
