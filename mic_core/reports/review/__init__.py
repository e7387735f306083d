"""The report of one published MIC, or of a review."""
