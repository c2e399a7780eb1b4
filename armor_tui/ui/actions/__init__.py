"""Actions that work on every tab, or that several tabs share."""
