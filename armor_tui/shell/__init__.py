"""Reading a shell line into the commands it would run. This reads text; it is no sandbox."""
