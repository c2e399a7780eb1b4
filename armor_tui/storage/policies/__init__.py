"""The policy files, and their proposals, drafts and history."""
