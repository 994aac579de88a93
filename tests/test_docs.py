"""Every example in the README and the manual is run, at a small size."""

import re
from dataclasses import replace
from textwrap import dedent

import numpy as np
import pytest
from scipy.sparse.csgraph import depth_first_order

from engine import Budget, Graph, RunResult, RunSpec
from engine.graphs import catalogue
from engine.training import device, resolve
from tests.terminal import NOT_RUN_HERE, ROOT, Terminal, commands_of

CAPS, MOST_NODES = {"epochs": 1, "hidden": 8, "layers": 2}, 60
SECONDS_FOR_DELTA = 0.2
_FENCED = re.compile(r"^( *)```(\w*)\n(.*?)^\1```", re.M | re.S)
_CODE = re.compile(
    r"^(\$ )?(hyperlens|streamlit|python3?|pip|dask|pytest|import|from \S+ import) ", re.M
)


def blocks_of(text):
    """Line, language and code. A block of `text`, or of nothing, is output unless it has code."""
    for found in _FENCED.finditer(text):
        language, code = found[2], dedent(found[3])
        if language not in ("", "text") or _CODE.search(code):
            yield text.count("\n", 0, found.start()) + 1, language, code


BLOCKS = {
    f"{page.name}:{line}": (language, code)
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    for line, language, code in blocks_of(page.read_text("utf-8"))
}


def piece_of(graph):
    """A connected part, from the root down to its leaves."""
    kept = depth_first_order(graph.adjacency, graph.root, return_predecessors=False)[:MOST_NODES]
    edges = np.transpose(graph.adjacency[kept][:, kept].nonzero())
    piece = Graph.from_edges(graph.name, edges, names=[graph.names[node] for node in kept])
    features = None if graph.features is None else graph.features[kept]
    labels = graph.labels and tuple(graph.labels[node] for node in kept)
    return replace(piece, features=features, labels=labels)


@pytest.fixture
def small(tmp_path, monkeypatch):
    """Work is short and starts no process. Built-in graphs are cut; public ones stay whole."""
    build, begin = catalogue._build, Budget.begin

    def short(**settings):
        spec = RunSpec(**settings)
        return spec.but(**{name: min(getattr(spec, name), cap) for name, cap in CAPS.items()})

    def cut(key, *arguments):
        graph = build(key, *arguments)
        whole = catalogue.CATALOGUE[key].folder or graph.directed or graph.nodes <= MOST_NODES
        return graph if whole else piece_of(graph)

    short.model_fields = RunSpec.model_fields
    monkeypatch.setattr(resolve, "RunSpec", short)  # What every run's settings pass through last.
    monkeypatch.setattr(catalogue, "_build", cut)
    monkeypatch.setattr(Budget, "begin", lambda b: begin(replace(b, seconds=SECONDS_FOR_DELTA)))
    monkeypatch.setattr(device, "CORES", 1)
    (tmp_path / "clone").mkdir()
    monkeypatch.chdir(tmp_path / "clone")


def run_block(language, code):
    with Terminal() as terminal:
        if language == "sh":
            for words in commands_of(code):
                terminal.run(words)
        elif language == "python":
            exec(code, names := {})
            assert all(v.status == "done" for v in names.values() if isinstance(v, RunResult))
        else:
            pytest.fail(f"Nothing runs a block of {language!r}. Mark it as sh or python.")


@pytest.mark.parametrize("place", BLOCKS)
def test_the_example_runs(place, small, request, monkeypatch):
    language, code = BLOCKS[place]
    public = (key for key, entry in catalogue.CATALOGUE.items() if entry.folder)
    if re.search(rf"\b(reproduce|{'|'.join(public)})\b", code):
        monkeypatch.setenv("HYPERLENS_DATA", str(request.getfixturevalue("shared_data")))
    run_block(language, code)


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\nmake it\n```", "Nothing runs `make it`"),
        ("```\nhyperlens runs\n```", "Mark it as sh"),
        ("- Or:\n  ```bash\n  ls\n  ```", "Mark it as sh"),
        ("```sh\nhyperlens runs && hyperlens runs \\\n --newest\n```", "No such option"),
        ("```sh\npip install -e '.[gpu]'\n```", "gpu"),
    ],
)
def test_an_example_that_is_wrong_or_is_not_run_fails(small, page, complaint):
    ((_, language, code),) = blocks_of(page)
    with pytest.raises((pytest.fail.Exception, AssertionError, KeyError), match=complaint):
        run_block(language, code)


def test_no_command_is_excused_that_the_manual_lacks():
    shell = [code for language, code in BLOCKS.values() if language == "sh"]
    assert set(NOT_RUN_HERE) <= {" ".join(words) for code in shell for words in commands_of(code)}


def test_every_setting_is_documented_as_the_dashboard_explains_it():
    rows = (ROOT / "docs" / "settings.md").read_text("utf-8").splitlines()
    for name, field in RunSpec.model_fields.items():
        assert any(row.startswith(f"| `{name}` |") and field.description in row for row in rows)
