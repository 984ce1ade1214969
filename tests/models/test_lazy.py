import pytest
from fakes import answer_row, gold_row

from sumtrace import ModelError, score_tracsum
from sumtrace.models.lazy import LazyModel


class Unloadable(LazyModel):
    def _load(self):
        raise MemoryError("too large")

    def probabilities(self, pairs):
        return self.loaded(pairs)


def test_a_model_that_cannot_load_stops_the_run():
    with pytest.raises(ModelError, match=r"Could not load giant .*too large"):
        score_tracsum(gold=[gold_row()], predictions=[answer_row()], judge=Unloadable("giant"))
