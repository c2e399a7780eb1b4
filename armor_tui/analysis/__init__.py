"""What a policy or a change to it means. Nothing here does I/O."""
