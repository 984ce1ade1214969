"""Judges, decomposers and generators, and the cache of their work."""
