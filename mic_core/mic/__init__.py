"""The anchor-based minimal important change: study selection, estimators, intervals and findings."""
