"""Signatures: `benchmark|setting:value|…`, naming everything that can change a score."""

from collections.abc import Mapping


def make_signature(benchmark: str, settings: Mapping[str, object]) -> str:
    return "|".join([benchmark, *(f"{name}:{str(value).replace('|', '%7C')}" for name, value in settings.items())])


def signature_settings(signature: str) -> dict[str, str]:
    return dict(part.partition(":")[::2] for part in signature.split("|")[1:])
