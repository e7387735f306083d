"""Bytes to a DataFrame, and a DataFrame to a download. Nothing here knows what a score is."""
