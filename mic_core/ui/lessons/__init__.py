"""Lessons that run on Simulate a study and Battery base rates."""
