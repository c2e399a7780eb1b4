"""Where files are, what they hold, and how they are written safely."""
