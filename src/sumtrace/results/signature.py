"""Signatures: `benchmark|setting:value|…`, naming everything that can change a score."""

from collections.abc import Mapping


def make_signature(benchmark: str, settings: Mapping[str, object]) -> str:
    """A setting that is off is left out."""
    named = (f"{name}:{str(value).replace('|', '%7C')}" for name, value in settings.items() if value)
    return "|".join([benchmark, *named])


def signature_settings(signature: str) -> dict[str, str]:
    return dict(part.partition(":")[::2] for part in signature.split("|")[1:])
