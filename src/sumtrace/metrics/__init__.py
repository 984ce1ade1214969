"""From records to scored rows."""
