"""The page Count responders."""
