"""Errors, safe text, and JavaScript's values and regexes. Nothing here knows a policy."""
