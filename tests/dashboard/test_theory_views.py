import json

from streamlit.testing.v1 import AppTest

from engine import sweep, theory_scores
from engine.figures.wording import number
from tests.helpers import plain


def shown(name, graph, results):
    def script(name, graph, results):
        from dashboard.widgets import theory

        getattr(theory, name)(graph, results)

    app = AppTest.from_function(script, args=(name, graph, results), default_timeout=90).run()
    assert not app.exception
    return app


def swept(graph, **settings):
    spec = plain(task="nr", epochs=2, **settings)
    return sweep(graph, spec, curvatures=[1, 0], seeds=1, workers=1).runs


def test_a_run_stands_beside_its_twin_with_its_worst_pairs(small_tree):
    curved, flat = results = swept(small_tree)
    app = shown("show_distortion", small_tree, results)
    rows = app.table[0].value.set_index("Figure").iloc[:, 1:3]
    distortion, rho = theory_scores(small_tree, curved), theory_scores(small_tree, flat)
    assert rows.loc["Distortion ↓"].iloc[0].split()[0] == number(distortion["distortion"])
    assert [cell.split()[0] for cell in rows.loc["ρ ↑"]] == ["–", number(rho["rho"])]
    assert "set Head to ball" in app.caption[0].value
    assert ["Least aligned" in text.value for text in app.markdown] == [False, True]


def test_a_sweep_shows_its_factors_where_the_head_is_linear(small_tree):
    results = swept(small_tree, head="ball")
    app = shown("show_factors", small_tree, results).toggle[0].set_value(False).run()
    traces = json.loads(app.get("plotly_chart")[0].proto.spec)["data"]
    medians = [trace["y"][0] for trace in traces if trace["name"] == "Median"]
    expected = theory_scores(small_tree, results[0])["model_distortion"]
    assert medians[:2] == [results[0].test["mae"], expected]
    assert not shown("show_factors", small_tree, results[:1]).expander
