"""Reliable change on single tests, and how often healthy people show it somewhere in a battery."""
