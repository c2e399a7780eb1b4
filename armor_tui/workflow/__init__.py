"""Drafting, staging and confirming, with no terminal involved."""
