"""How runs are put into words, in the dashboard and on the command line alike."""

from engine.analysis.graph_stress import EXACT_STRESS_UP_TO
from engine.graphs.catalogue import CATALOGUE
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.runs.curves import CurvePoint
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.training.schedule import settled_from


def number(value: float | str | None) -> str:
    if value is None or isinstance(value, str):
        return value or "–"
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}"


def describe(spec: RunSpec | CurvePoint) -> str:
    geometry = {0: "flat", "learn": "learned c"}.get(
        spec.curvature, f"c = {number(spec.curvature)}"
    )
    return f"{MODELS[spec.model].title}, dim {spec.dim}, {geometry}"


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
