"""The result, its file and its statistics."""
