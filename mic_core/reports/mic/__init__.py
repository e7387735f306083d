"""The report of a study's MIC, and of several kept results."""
