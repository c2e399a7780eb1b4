"""Calls on disk: saved tests, held calls and logs."""
