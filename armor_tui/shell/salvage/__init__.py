"""A best guess at the commands of a line that cannot be read, so that a deny still finds them.

Nothing found here is ever allowed by it. It uses tree-sitter-bash, which is tolerant and is not bash.
"""
