"""Stand-ins for other ROUGE libraries: `from sumtrace.compat import rouge_scorer`."""
