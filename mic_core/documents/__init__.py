"""The sections of a result, and their renderers for Word, workbooks and plain text."""
