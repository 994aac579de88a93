"""From the settings that a user gave to a complete spec."""

from typing import Any

from engine.errors import InputError
from engine.graphs.features import is_tree
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.training.paper_preset import paper_row, paper_settings
from engine.training.tuned_preset import tuned_settings

_OPTIONAL = {name for model in MODELS.values() for name in model.settings}
_OPTIONAL |= {name for task in TASKS.values() for name in task.settings}


def settings_of(task: str, model: str) -> list[str]:
    """The settings that mean something for this task and model."""
    unused = _OPTIONAL - MODELS[model].settings - TASKS[task].settings
    return [name for name in RunSpec.model_fields if name not in unused]


def resolve(graph: Graph, spec: RunSpec) -> RunSpec:
    """Fill in the preset, or refuse a run that cannot be trained.

    Runs that would train alike resolve alike: a flat model's curvature becomes 0, and a setting
    that the model lacks takes its default.
    """
    kind = MODELS[spec.model]
    if not kind.serves(spec.task):
        served = ", ".join(filter(kind.serves, TASKS))
        raise InputError(f"The model {spec.model} serves only {served}, not {spec.task}.")

    actual = spec
    if kind.flat_twin and spec.curvature == 0:
        actual = spec.but(model=kind.flat_twin)
    settings = _preset(graph, actual, asked=spec) | actual.model_dump(exclude_unset=True)
    if not MODELS[actual.model].curved:
        settings["curvature"] = 0.0
    if graph.features is None:
        settings |= {"features": "structural", "scaling": "none"}
    if settings.get("loss") != "margin":
        settings.pop("margin", None)
    used = settings_of(actual.task, actual.model)
    resolved = RunSpec(**RunSpec().model_dump() | {k: v for k, v in settings.items() if k in used})
    TASKS[spec.task].check(graph, resolved)
    _check_feature_changes(graph, resolved)
    return resolved


def flat_twin(graph: Graph, spec: RunSpec) -> RunSpec | None:
    """The same run at c = 0, resolved; None for a run that is flat already."""
    if resolve(graph, spec).curvature == 0:
        return None
    return resolve(graph, spec.but(curvature=0))


def _preset(graph: Graph, spec: RunSpec, *, asked: RunSpec) -> dict[str, Any]:
    if spec.preset == "tuned":
        return tuned_settings(graph, spec)
    # A flat twin that the authors never ran borrows its sibling's setting.
    return paper_settings(graph, spec if paper_row(graph, spec) else asked)


def _check_feature_changes(graph: Graph, spec: RunSpec) -> None:
    if (spec.noise or spec.gamma) and spec.features == "structural":
        why = f"{graph.name} has none" if graph.features is None else "this run does not read them"
        raise InputError(f"noise and gamma change a graph's own features, and {why}.")
    if spec.gamma and not is_tree(graph):
        raise InputError(
            f"gamma passes features from parent to child, and {graph.name} is no tree."
        )
