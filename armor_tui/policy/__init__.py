"""Rules, and how a call is judged by them. Nothing here does I/O."""
