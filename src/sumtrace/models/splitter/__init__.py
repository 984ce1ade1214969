"""The built-in decomposer: a small tagger, and rules that rewrite a sentence as simpler ones."""
