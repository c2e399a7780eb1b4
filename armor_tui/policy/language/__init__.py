"""The command language: one parser for the shell, the editor's prompt, the agent's prompt and MCP."""
