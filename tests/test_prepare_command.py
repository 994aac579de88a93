import json

from typer.testing import CliRunner

from engine import Job, load_graph
from engine.cli.main import app
from engine.studies.lessons import LESSON_RUNS


def prepare(words):
    return CliRunner().invoke(app, ["prepare", *words.split()])


def test_it_stores_the_runs_that_the_pages_ask_for():
    first = prepare("layers direction --epochs 3 --json")
    lessons = json.loads(first.stdout)["lessons"]
    assert list(lessons) == ["layers", "direction"]
    assert "2/2 direction" in first.stderr
    for name, told in lessons.items():
        (batch,) = LESSON_RUNS[name]
        job = Job(load_graph(batch.graph), batch.but(epochs=3).specs)
        assert job.replay
        assert told == {"runs": [run.run_id for run in job.runs], "trained": 2}
    assert "layers: 2 runs, 0 of them trained now" in prepare("layers --epochs 3").stdout


def test_a_wrong_name_or_a_store_that_cannot_be_written_is_an_error(cache):
    wrong = prepare("disk")
    assert wrong.exit_code == 2
    assert "Choose from layers, dimension" in wrong.stderr
    cache.write_text("a file in the folder's place")
    blocked = prepare("layers --epochs 1")
    assert blocked.exit_code == 2
    assert "could not be stored" in blocked.stderr
