"""Judges that run an entailment model on this machine."""
