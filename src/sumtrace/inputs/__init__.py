"""File formats, field names, and joining predictions to gold."""
