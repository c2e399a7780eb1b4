"""What a change does to every possible call."""
