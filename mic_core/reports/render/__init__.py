"""Sections to Word, a workbook or plain text; a spec to a script; and figures to image files."""
