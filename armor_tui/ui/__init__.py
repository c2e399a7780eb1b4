"""The Textual editor."""
