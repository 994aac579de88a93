import csv
import io
import json
import re
import shlex
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

from engine import InputError, load_graph, reproduce
from engine.cli.main import app
from engine.figures.findings_charts import scores_figure
from engine.figures.findings_files import study_files
from engine.figures.findings_tables import text_table
from engine.figures.findings_wording import outcome_line
from engine.runs.store import Store, run_id
from engine.studies.findings.catalogue import STUDIES, recorded
from engine.studies.findings.cells import Scope
from engine.studies.findings.published import _FIGURES, published
from engine.studies.findings.replication import Replication
from engine.studies.findings.scores import CellScores, RunScores, StudyScores
from engine.studies.findings.study import Quick
from engine.training.resolve import resolve
from tools.write_findings import PAGE, written_page

TREE = STUDIES["tree-distances"]
HYPERBOLIC = ("HyboNet", "HGCN")


def results(study, score, *, size="full", seeds=5, spread=0.001, val=None):
    """Every cell scores `score(row, column)` in every metric, in the mean over seeds."""
    random, cells = np.random.default_rng(0), []
    preset = "paper" if size == "full" else "tuned"
    for cell in Scope(study, size).cells:
        place = cell.row.title, cell.column.title
        noise = random.normal(0, spread, seeds)
        runs = [
            RunScores(
                seed=seed,
                val=dict.fromkeys(study.metrics, (val or score)(*place)),
                test=dict.fromkeys(study.metrics, score(*place) + noise[seed] - noise.mean()),
            )
            for seed in range(seeds)
        ]
        cells.append(
            CellScores(
                row=place[0], column=cell.column.label, graph=cell.graph, preset=preset, runs=runs
            )
        )
    return StudyScores(study=study.key, size=size, seeds=seeds, command="", cells=cells)


def line(study, scores, claim=0):
    return outcome_line(study, scores, study.claims[claim].judge(scores))


def hyperbolic_scores(theirs, others):
    return lambda row, _: theirs if row in HYPERBOLIC else others


def test_results_that_contradict_a_claim_are_said_to():
    assert line(TREE, results(TREE, hyperbolic_scores(0.01, 0.05))).startswith("The claim held")
    against = line(TREE, results(TREE, hyperbolic_scores(0.05, 0.01)))
    assert against.startswith("The claim did not hold (0 of 2 comparisons for it)")
    assert "The lead is -0.0" in against
    noisy = results(TREE, hyperbolic_scores(0.05, 0.052), spread=0.02)
    assert line(TREE, noisy).startswith("The claim is undecided")


def test_one_column_against_a_claim_is_enough():
    scores = results(TREE, lambda r, c: 0.01 if (r in HYPERBOLIC) == (c == "d = 3") else 0.05)
    told = line(TREE, scores)
    assert told.startswith("The claim did not hold (1 of 2 comparisons for it). At d = 8")


@pytest.mark.parametrize(("size", "seeds"), [("quick", 10), ("full", 4), ("quick", 1)])
def test_only_the_full_size_judges(size, seeds):
    scores = results(TREE, hyperbolic_scores(0.05, 0.01), size=size, seeds=seeds)
    assert line(TREE, scores).startswith("Indicative only: the evidence leans against the claim")
    ours = results(TREE, hyperbolic_scores(0.01, 0.05), size="tuned")
    assert line(TREE, ours).startswith("With our settings, the claim held")


def test_a_claim_that_ran_in_part_or_on_mixed_settings_says_so():
    scores = results(TREE, hyperbolic_scores(0.01, 0.05))
    low = [cell for cell in scores.cells if cell.column.endswith("d = 3")]
    partial = scores.model_copy(update={"cells": low})
    assert TREE.claims[0].judge(partial).outcome == "held where run"
    assert "1 more not run" in line(TREE, partial)
    cells = [c.model_copy(update={"preset": "tuned"}) if c not in low else c for c in scores.cells]
    mixed = scores.model_copy(update={"cells": cells})
    assert line(TREE, mixed).startswith("With partly our settings, the claim held")


def test_a_denial_holds_on_a_tie_and_fails_on_a_lead():
    study = STUDIES["shuffled-distances"]
    assert "claim held" in line(study, results(study, hyperbolic_scores(0.15, 0.15)))
    assert "did not hold" in line(study, results(study, hyperbolic_scores(0.10, 0.15)))


def test_the_best_is_chosen_on_validation_data():
    on_test = {"HyboNet": 0.01, "HGCN": 0.09}
    on_validation = {"HyboNet": 0.09, "HGCN": 0.01}
    scores = results(
        TREE, lambda r, _: on_test.get(r, 0.05), val=lambda r, _: on_validation.get(r, 0.05)
    )
    assert re.match(r"The claim did not hold.*HGCN has 0\.0[89]", line(TREE, scores))


def test_a_diverged_cell_is_not_ranked_and_decides_nothing():
    def diverging(scores, rows):
        def spoil(cell):
            first = cell.runs[0].model_copy(update={"status": "diverged"})
            return cell.model_copy(update={"runs": (first, *cell.runs[1:])})

        cells = [spoil(cell) if cell.row in rows else cell for cell in scores.cells]
        return scores.model_copy(update={"cells": cells})

    scores = results(TREE, lambda r, _: {"HyboNet": 0.01, "HGCN": 0.02}.get(r, 0.05))
    assert re.match("The claim held.*HGCN has", line(TREE, diverging(scores, ["HyboNet"])))
    assert "undecided" in line(TREE, diverging(scores, HYPERBOLIC))


def test_a_narrowing_gap_and_a_trade_off_are_told_from_their_opposites():
    def gap(at_128):
        return lambda r, c: 0.01 + (r not in HYPERBOLIC) * (at_128 if c == "d = 128" else 0.04)

    assert "claim held" in line(TREE, results(TREE, gap(0.01)), claim=3)
    assert "did not hold" in line(TREE, results(TREE, gap(0.08)), claim=3)
    study = STUDIES["curvature"]
    assert "claim held" in line(study, results(study, lambda _, c: 0.1 if c == "c = 1" else 0.5))
    assert "did not hold" in line(study, results(study, lambda _, c: 0.1 if c == "c = 0" else 0.5))


def test_dhypr_is_held_to_its_own_paired_test_and_gives_its_relative_gain():
    study = STUDIES["signs"]
    scores = results(study, lambda r, _: 0.88 if r == "D-HYPR" else 0.8, spread=0.002)
    first = study.claims[0].judge(scores).evidence[0]
    ours, rival = (cell.values("macro_f1") for cell in (first.ours, first.rival))
    assert first.p == pytest.approx(stats.ttest_rel(ours, rival).pvalue)
    assert f"relative gain of {np.mean(ours) / np.mean(rival) - 1:+.2%}" in line(study, scores)
    assert first.outcome == "held"
    close = results(study, lambda r, _: 0.83 if r == "D-HYPR" else 0.8, spread=0.01)
    weak = [e for e in study.claims[0].judge(close).evidence if e.lead.low > 0 and e.p > 0.001]
    assert {each.outcome for each in weak} == {"undecided"}


def test_what_is_left_of_a_gain_is_worked_out_from_the_published_one():
    study = STUDIES["twins"]
    means = {"HyboNet": 0.10, "HyboNet, flat twin": 0.27, "GCN": 0.3, "GAT": 0.4}
    scores = results(study, lambda r, _: means.get(r, 1), spread=0)
    table = text_table(study, scores, study.exhibits[1])
    gain, left, of_ours, of_theirs = table.rows["Tree regression, d = 3: HyboNet"]
    assert (gain.ours, gain.paper, left.ours) == ("0.2", "0.34", "0.17")
    assert (of_ours.ours, of_theirs.ours) == ("85%", "50%")


def test_every_published_figure_is_in_the_paper_and_stands_in_some_table(shared_data):
    paper = (shared_data.parent / "papers" / "microscope.txt").read_text("utf-8")
    lines = paper.replace(" ", "").replace(r"$\pm$", "±").splitlines()
    for (row, _, _), figure in _FIGURES.items():
        cells = [row.replace(" ", ""), figure.printed.replace(" ", "")]
        assert any(set(cells) <= set(line.split("\t")) for line in lines), cells
    shown = set()
    for study in STUDIES.values():
        empty = StudyScores(study=study.key, size="full", seeds=1, command="")
        for exhibit in (e for e in study.exhibits if e.kind == "scores"):
            table = text_table(study, empty, exhibit)
            shown |= {(name, e.paper) for name, row in table.rows.items() for e in row}
    assert {(row, figure.printed) for (row, _, _), figure in _FIGURES.items()} <= shown


def test_every_table_and_figure_of_the_microscope_paper_has_a_place():
    exhibits = [e for s in STUDIES.values() if "Microscope" in s.source for e in s.exhibits]
    named = [re.findall(r"(Table|Figure)s? (\d+)\w?(?: and (\d+))?", e.title) for e in exhibits]
    found = {(kind, int(n)) for names in named for kind, *numbers in names for n in numbers if n}
    assert found == {("Table", n) for n in range(1, 20)} | {("Figure", n) for n in range(2, 11)}


def test_the_full_size_takes_the_authors_settings_and_counts_hybonets_time_coordinate():
    specs = {(c.row.title, c.column.label): c.spec for c in Scope(TREE, "full").cells}
    specs |= {(c.row.title, c.column.label): c.spec for c in Scope(STUDIES["links"], "full").cells}
    for place, wanted in {
        ("HyboNet", "Tree distances, d = 3"): ("paper", 2),
        ("HyboNet (Eucl.)", "Tree distances, d = 3"): ("paper", 3),
        ("HyboNet", "Tree distances, d = 8"): ("tuned", 7),
        ("GAT", "Links, Disease"): ("paper", 128),
        ("HyboNet (Eucl.)", "Links, Cora"): ("paper", 32),
        ("HGCN, flat twin", "Links, Disease"): ("paper", 64),
    }.items():
        assert (specs[place].preset, specs[place].dim) == wanted


@pytest.mark.parametrize("key", [key for key, study in STUDIES.items() if study.trains])
def test_every_cell_at_every_size_can_be_trained(key, shared_data, monkeypatch):
    monkeypatch.setenv("HYPERLENS_DATA", str(shared_data))
    study = STUDIES[key]
    cells = [cell for size in study.sizes for cell in Scope(study, size).cells]
    at_hand = [cell for cell in cells if cell.graph not in ("pubmed", "disease-nc")]
    for cell in at_hand:
        assert resolve(load_graph(cell.graph), cell.spec).preset == cell.spec.preset
    everything = results(study, lambda *_: 0.5, seeds=2)
    for claim in study.claims:
        assert len(claim.judge(everything).evidence) == len(claim.checks) > 0


@pytest.mark.parametrize("key", STUDIES)
def test_the_records_are_of_todays_runs_and_can_be_shown(key, shared_data, monkeypatch):
    monkeypatch.setenv("HYPERLENS_DATA", str(shared_data))
    study = STUDIES[key]
    assert recorded(key)
    for size, scores in recorded(key).items():
        words = shlex.split(scores.command)
        only = words[words.index("--only") + 1].split(",") if "--only" in words else ()
        cells = [c for c in Scope(study, size, only=only).cells if c.graph not in scores.lacking]
        assert [(c.row.title, c.column.label) for c in cells] == [
            (kept.row, kept.column) for kept in scores.cells
        ]
        for cell, kept in zip(cells * study.trains, scores.cells, strict=False):
            graph = load_graph(cell.graph)
            assert kept.runs[0].run_id == run_id(graph, resolve(graph, cell.spec))
        assert all(make() for make in study_files(study, scores).values())
        assert bool(scores_figure(study, scores, study.exhibits[0])) == study.trains


def test_the_recorded_delta_is_tested_against_the_paper():
    study = STUDIES["delta"]
    scores = recorded("delta")["quick"]
    assert line(study, scores).startswith("The claim held (13 of 13")
    assert published(study.rows[0], study.columns[0], "delta").mean == 4
    assert "did not hold" in line(study, results(study, lambda *_: 2, seeds=1, spread=0))


@pytest.fixture
def tiny(monkeypatch):
    """The links study, on one graph that is built in and one that is not at hand."""
    study = STUDIES["links"]
    quick = Quick(study.columns[:2], {"epochs": 3}, {"disease": "tree:3,3"})
    monkeypatch.setitem(STUDIES, "links", replace(study, rows=study.rows[1:6:4], quick=quick))
    return STUDIES["links"]


def test_a_study_resumes_from_the_store_and_names_the_files_that_it_lacks(tiny):
    first = reproduce("links", seeds=1)
    assert first.indicative
    assert list(first.scores.lacking) == ["airport"]
    assert "airport/airport.p" in first.scores.lacking["airport"]
    saved = {run.run_id: run.saved for run in Store.default().runs().items}
    resumed = Replication(Scope(tiny))
    assert resumed.counts == (2, 4)
    assert resumed.seconds_left() > 0
    resumed.finish()
    assert resumed.fraction_done == 1
    assert saved.items() < {run.run_id: run.saved for run in Store.default().runs().items}.items()
    for cell in resumed.scores.cells:
        stored = [Store.default().load(run.run_id) for run in cell.runs]
        assert cell.values("auc") == [result.test["auc"] for result in stored]
        assert [result.spec.seed for result in stored] == [0, 1]


def test_the_command_prints_json_and_writes_csv_and_latex(tiny, tmp_path):
    def command(*words):
        return CliRunner().invoke(app, ["reproduce", *map(str, words)])

    told = json.loads(command("links", "--json", "--out", tmp_path / "runs.csv").stdout)
    assert told["claims"][0]["line"].startswith("Indicative only")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "runs.csv").read_text("utf-8-sig"))))
    assert [float(row["auc"]) for row in rows] == [
        run["test"]["auc"] for cell in told["cells"] for run in cell["runs"]
    ]
    assert float(rows[0]["published_auc"]) == pytest.approx(0.9167)
    text = " ".join(command("links", "--out", tmp_path / "tables.tex").stdout.split())
    assert "airport is left out, for lack of airport/" in text
    tex = (tmp_path / "tables.tex").read_text("ascii")
    assert r"(91.67 $\pm$ 1.79)" in tex
    assert tex.count("{") == tex.count("}")
    assert "tree-distances" in command().stdout
    for words, cause in [
        (["nothing"], "no study named"),
        (["links", "--size", "huge"], "size must be"),
        (["links", "--only", "Mars"], "no column 'Mars'"),
        (["links", "--out", "a.txt"], ".csv or a .tex"),
    ]:
        failed = command(*words)
        assert (failed.exit_code, cause in failed.stderr) == (2, True)
    with pytest.raises(InputError, match="seeds must be"):
        reproduce("links", seeds=0)


@pytest.mark.parametrize("key", STUDIES)
def test_latex_is_plain_ascii(key):
    assert all(study_files(STUDIES[key], s)["tex"]().isascii() for s in recorded(key).values())


def test_the_manual_has_the_recorded_figures():
    assert PAGE.read_text("utf-8") == written_page()
