"""Finding a text that passes some tests and fails others, or proving that there is none."""
