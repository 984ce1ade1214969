"""Running a model or a baseline under a benchmark's rules."""
