"""What a call does, and where. Nothing here knows a policy."""
