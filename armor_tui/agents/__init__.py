"""What talks to an agent, or reads its files."""
