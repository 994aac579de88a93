import csv
import io
import json

import numpy as np

from engine import sweep, train
from engine.runs.export_tables import runs_table, table_csv, table_json
from engine.runs.store import Store
from tests.graphs.readers.test_table import read_table
from tests.helpers import plain

NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "**a**", "猫", "007", "NA", 'a,"b"', "a;=1", "$x$"]


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_table_of_runs_has_every_score_and_setting_at_full_precision(small_tree):
    runs = sweep(small_tree, plain(epochs=2), curvatures=[0, "learn"], seeds=1).runs
    runs.append(train(small_tree, plain(epochs=2, task="lp")))
    table = runs_table(runs)
    as_csv, as_json = rows(table_csv(table)), json.loads(table_json(table))
    assert [row["curvature"] for row in as_json] == [0, "learn", 1]
    for run, written, listed in zip(runs, as_csv, as_json, strict=True):
        for name, value in run.test.items():
            assert float(written[f"test_{name}"]) == listed[f"test_{name}"] == value
        assert listed.items() >= run.spec.model_dump().items()
        assert float(written["final_curvature"]) == run.curvature
    assert (as_csv[0]["test_auc"], as_json[0]["test_auc"]) == ("", None)
    stored = [Store.default().record(run.run_id) for run in runs]
    assert table_csv(runs_table(stored)) == table_csv(table)


def test_names_are_no_formulas_and_come_back_unchanged():
    table = {"node": NAMES, "=x": np.arange(len(NAMES)) / 3}
    content = table_csv(table)
    assert content.startswith("\ufeffnode,'=x\n".encode())
    assert [row["node"] for row in rows(content)] == [n.replace("=1+1", "'=1+1") for n in NAMES]
    assert b'"a;=1"' in table_csv({"node": ["a;=1"]})
    read = read_table(content, "names.csv").headed()
    assert (read.texts(0), read.numbers(1).tolist()) == (NAMES, table["=x"].tolist())
    assert [row["node"] for row in json.loads(table_json(table))] == NAMES


def test_a_long_table_is_one_json_list_with_null_for_what_is_missing():
    values = np.append(np.arange(45_000.0), np.nan)
    assert json.loads(table_json({"x": values})) == [{"x": x} for x in [*range(45_000), None]]
