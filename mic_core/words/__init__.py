"""Results to sentences and tables. This is the only place that rounds."""
