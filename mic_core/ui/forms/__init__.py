"""Drafts, fields and questions, and the parts of a form that several pages share."""
