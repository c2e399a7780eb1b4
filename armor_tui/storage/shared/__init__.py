"""Shared policy files, and the record of those that a person trusts."""
