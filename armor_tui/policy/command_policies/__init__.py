"""Regex allow and block lists, mapped to scopes."""
