"""The report of an assessment of reliable change, and what Battery base rates shows."""
