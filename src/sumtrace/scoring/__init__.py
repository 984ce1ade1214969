"""The public scoring calls: read, score, assemble a result."""
