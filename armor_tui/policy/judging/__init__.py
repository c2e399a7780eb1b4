"""The verdict on a call, under either enforcer."""
