"""Widget keys that are made from values."""

import hashlib


def key_for(*values: object) -> str:
    """A short text that differs whenever the values do, and shows nothing of them in the page's markup.

    Python's own hash will not do: it is the same for -1 and -2, and two widgets with one key break the page.
    """
    return hashlib.blake2b(repr(values).encode(), digest_size=10).hexdigest()
