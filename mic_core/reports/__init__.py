"""Results as sentences, tables and charts. Each feature has a folder, and only this package rounds."""
