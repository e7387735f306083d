"""Results to words, tables and documents. This is the only place that rounds."""
