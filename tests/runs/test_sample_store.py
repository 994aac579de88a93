import shutil
from pathlib import Path

import pytest

from engine import ball_coordinates, disk_figure, score
from engine.runs.store import Store


def test_a_store_of_format_1_opens(cache):
    store = Store(shutil.copytree(Path(__file__).with_name("store-format-1"), cache))
    [record] = store.runs().items
    graph, result = store.graph_of(record.id), store.load(record.id)
    assert (record.format, result.status, result.spec.model) == (1, "done", "points")
    assert graph.names[:3] == ("root", "猫", "=1+1")
    assert [frame.epoch for frame in result.frames] == [0, 5, 10]
    assert result.test == record.test
    assert record.spec == result.spec.model_dump()  # With the settings that are newer than it.
    scores = score(graph, ball_coordinates(result), result.curvature).scores
    assert scores["embedding_stress"] == pytest.approx(result.embedding["embedding_stress"])
    assert "猫" in disk_figure(result).data[-1].text
