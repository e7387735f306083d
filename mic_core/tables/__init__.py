"""Bytes to DataFrame, columns to numbers or categories, and DataFrame to download."""
