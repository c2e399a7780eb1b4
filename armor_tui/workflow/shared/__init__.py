"""Shared files: trusting one, moving rules into one, and those that an open editor watches."""
