"""Policies that a team keeps in git, which add to a person's own."""
