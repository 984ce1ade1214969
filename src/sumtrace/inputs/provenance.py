"""The model, settings and departures that `generate` records on its rows."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from sumtrace.errors import plural
from sumtrace.inputs import names
from sumtrace.inputs.base import Record


class Provenance:
    """Gathers those records from a predictions file, for the scored result."""

    def __init__(self) -> None:
        self._generators: list[Mapping[str, Any]] = []
        self._departures: Counter[str] = Counter()

    def see(self, record: Record) -> None:
        generator = record.fields.get(names.GENERATOR)
        if not isinstance(generator, Mapping) or "model" not in generator:
            return
        if generator not in self._generators[-5:]:
            self._generators.append(generator)
        if isinstance(departures := record.fields.get("departures"), list):
            self._departures.update(map(str, departures))

    def summary(self) -> dict[str, Any] | None:
        if not self._generators:
            return None
        generator: dict[str, Any] = json.loads(json.dumps(dict(self._generators[0]), default=str), parse_constant=str)
        return generator | {"departures": dict(sorted(self._departures.items()))}

    def warnings(self) -> list[str]:
        warnings = [
            f"Generation departed from the rules on {plural(count, 'row')}: {departure}."
            for departure, count in sorted(self._departures.items())
        ]
        if len(self._generators) > 1:
            warnings.append("The predictions come from more than one model or setting. The first is recorded.")
        return warnings
