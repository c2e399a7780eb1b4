"""Steps that span several screens."""
