"""A change as a pull request meets it: two revisions, a pass or a fail, and reports for other programs."""
