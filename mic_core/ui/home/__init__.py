"""Home: its cards, and the pictures on them."""
