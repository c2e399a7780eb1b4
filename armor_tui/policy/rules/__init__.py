"""A rule: its conditions, its JSON, its words and its edits."""
