"""How results are put into words, in the dashboard and on the command line alike."""

from collections import Counter

from engine.analysis.graph_stress import EXACT_STRESS_UP_TO
from engine.analysis.metrics import METRICS
from engine.graphs.catalogue import CATALOGUE
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.runs.curves import OF_THE_EMBEDDING, Curve, CurvePoint
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.training.schedule import settled_from

_NEGLIGIBLE = 1e-4
_NEEDS = {"direction": "one-way arcs", "stress": "targets above zero"}
AXIS_NAMES = {"noise": "Noise", "gamma": "γ", "dim": "dim"}


def number(value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"


def describe(spec: RunSpec | CurvePoint) -> str:
    geometry = {0: "flat", "learn": "learned c"}.get(
        spec.curvature, f"c = {number(spec.curvature)}"
    )
    return f"{MODELS[spec.model].title}, dim {spec.dim}, {geometry}"


def curve_summary(curve: Curve) -> str:
    """The best point of a finished sweep, beside its flat twin and the best constant."""
    best, metric = curve.best, METRICS[curve.metric]
    if not curve.winners:
        if all(seed.status == "done" for point in curve.points for seed in point.seeds):
            needs = _NEEDS.get(curve.metric, "features")
            return f"{metric.name} is undefined here: it needs a graph with {needs}."
        return "Most seeds diverged at every curvature. Try a lower learning rate."
    if best is None:
        wins = Counter(map(describe, curve.winners)).most_common()
        told = "; ".join(f"{name} ({count} of them)" for name, count in wins)
        along = " and ".join(curve.varied).replace("gamma", "γ")
        return f"Best on validation, of {len(curve.winners)} values of {along}: {told}."
    which = f"c = {number(best.curvature)}"
    if len({(point.model.removesuffix("-flat"), point.dim) for point in curve.points}) > 1:
        which = f"{MODELS[best.model].title}, dim {best.dim}, {which}"
    rivals = [
        f"{number(point.test)} when flat"
        for point in curve.points
        if point is not best
        and point.test is not None
        and (point.curvature, point.dim) == (0, best.dim)
        and point.model in (best.model, MODELS[best.model].flat_twin)
    ]
    flat = [p.val for p in curve.points if p.curvature == 0 and p.val is not None]
    gaps = [metric.sign * (val - (best.val or 0)) for val in flat]
    tie = " Flat space does as well." * (best.curvature != 0 and min(gaps, default=1) < _NEGLIGIBLE)
    if curve.constant is not None:
        rivals.append(f"{number(curve.constant)} for the best constant")
    if curve.by_degree is not None:
        rivals.append(f"{number(curve.by_degree)} for degrees alone")
    against = f", against {' and '.join(rivals)}" if rivals else ""
    if curve.metric in OF_THE_EMBEDDING:
        return f"Lowest median {metric.name.lower()}: {number(best.test)} at {which}{against}.{tie}"
    return (
        f"Best on validation: {which}. Its median test {metric.name} is {number(best.test)}"
        f"{against}.{tie}"
    )


def curve_rows(curve: Curve) -> list[dict[str, str]]:
    label = METRICS[curve.metric].label
    return [
        {
            **{AXIS_NAMES[name]: number(getattr(point, name)) for name in curve.varied},
            "c": number(point.curvature),
            "Model": point.model,
            "dim": str(point.dim),
            **(
                {label: number(point.test)}
                if curve.metric in OF_THE_EMBEDDING
                else {f"Validation {label}": number(point.val), f"Test {label}": number(point.test)}
            ),
            "Each seed": ", ".join(
                "diverged" if seed.status == "diverged" else number(seed.test)
                for seed in point.seeds
            ),
            "Note": ", ".join(
                ["best"] * (point in curve.winners) + ["at limit"] * point.limit_decides
            ),
        }
        for point in curve.points
    ]


def describe_graph(graph: Graph, spec: RunSpec) -> str:
    """A heading in Markdown. A file's name is a code span, which nothing in it can end."""
    fence = "`" * (graph.name.count("`") + 1)
    title = graph_title(graph) or f"{fence} {' '.join(graph.name.split())} {fence}"
    return f"**{title}**, {describe_task(graph, spec)}"


def graph_title(graph: Graph) -> str | None:
    """None for a graph that is not the catalogue's."""
    entry = CATALOGUE.get(graph.name.partition(":")[0])
    return entry.title if entry else None


def describe_task(graph: Graph, spec: RunSpec) -> str:
    task = TASKS[spec.task].title + ", shuffled targets" * spec.control
    return f"{graph.nodes:,} nodes · {task}"


def curvature_remark(spec: RunSpec) -> str:
    """What c acts through in this run, so that its effect is not read as more than it is."""
    if spec.task == "lp":
        return (
            "A pair is scored by its distance, on a fixed scale, so c sets how much room there is "
            "around a node."
        )
    if spec.task != "pdp":
        return MODELS[spec.model].curvature_acts_through(spec)
    if spec.scale == "fixed":
        return (
            "One edge is fixed at one unit of length, so c sets how much room there is around a "
            "node. Once points reach the radius limit (√c·r = 16), the limit decides. "
            "Training minimises stress and not MAE, so a poor fit can lose to a constant on MAE."
        )
    return (
        "Predictions are a·d + b with a and b learned, and a change of scale largely undoes a "
        "change of c. The effective curvature c/a² is what an edge feels."
    )


def task_remarks(graph: Graph, spec: RunSpec) -> list[str]:
    """What a score of this resolved spec does and does not rest on."""
    remarks, model = TASKS[spec.task].remarks(graph, spec), MODELS[spec.model]
    if graph.directed and not model.follows_arcs and "self_weight" in model.settings:
        remarks.append(f"{model.title} passes messages both ways along an arc.")
    if model.follows_arcs and not graph.directed:
        remarks.append("This graph has no directions, so the in and out neighbourhoods are equal.")
    if graph.directed and spec.task in ("pdp", "nr"):
        remarks.append("Distances are taken without regard to direction.")
    if spec.mass == "degree":
        remarks.append("Masses are learned from degrees, so direction does not rest on the points.")
    if spec.degree != "none":
        remarks.append(f"Degree {'in the training graph ' * (spec.task == 'lp')}is an input.")
    if graph.nodes > EXACT_STRESS_UP_TO:
        remarks.append("The embedding's stress is an estimate, from a sample of pairs.")
    return remarks


def run_remarks(graph: Graph, spec: RunSpec) -> list[str]:
    """What a viewer should know about how a resolved spec is trained."""
    remarks = [*graph.notes, *task_remarks(graph, spec)]
    if spec.curvature != 0:
        remarks.append(curvature_remark(spec))
    if spec.features == "identity":
        remarks.append("Each node's input is its own id, so its first layer is learned freely.")
    if spec.extra_dims:
        remarks.append(
            f"Training starts with {spec.extra_dims} spare dimensions, in which branches can pass "
            f"one another. They are gone by epoch {settled_from(spec)}; only later epochs count."
        )
    if spec.model == "points" and spec.start == "layout":
        remarks.append("The points start from a layout of a breadth-first tree: see epoch 0.")
    elif spec.model != "points" and spec.features in ("structural", "both"):
        own = "the graph's own features and " * (spec.features == "both")
        seen = "training " * TASKS[spec.task].hides_edges
        remarks.append(f"The inputs are {own}noise diffused along the {seen}edges.")
    return [*remarks, "Rings mark distance from the centre."]
