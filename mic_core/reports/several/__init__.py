"""The report of a study's several results: a whole paper."""
