"""How well a judge and a decomposer agree with labelled data."""
