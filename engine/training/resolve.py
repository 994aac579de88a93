"""From the settings that a user gave to a complete spec."""

from typing import Any

from engine.analysis.embedding import ALL_PAIRS_UP_TO
from engine.errors import InputError
from engine.graphs.distances import linked_nodes
from engine.graphs.graph import Graph
from engine.models import MODELS
from engine.spec import RunSpec
from engine.tasks import TASKS
from engine.training.dhypr_preset import BASELINES, dhypr_settings
from engine.training.paper_preset import paper_settings
from engine.training.tuned_preset import tuned_settings

USUAL_SOURCES = 128
_OPTIONAL = {name for model in MODELS.values() for name in model.settings}
_OPTIONAL |= {name for task in TASKS.values() for name in task.settings}
_NEED_BOTH = frozenset({"head"})
"""Settings that the model and the task must both have. For any other, one of them is enough."""


def settings_of(task: str, model: str) -> list[str]:
    """The settings that mean something for this task and model."""
    of_model, of_task = MODELS[model].settings, TASKS[task].settings
    unused = (_OPTIONAL - of_model - of_task) | (_NEED_BOTH - (of_model & of_task))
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

    if (spec.noise or spec.gamma) and "noise" not in kind.settings:
        raise InputError(f"noise and gamma change the features, and {spec.model} reads none.")

    actual = spec
    if kind.flat_twin and spec.curvature == 0:
        actual = spec.but(model=kind.flat_twin)
    chosen = actual.model_dump(exclude_unset=True)
    sources = USUAL_SOURCES * (graph.nodes > ALL_PAIRS_UP_TO)
    settings = {"sources": sources} | _preset(graph, actual) | chosen
    if spec.task == "lp":
        _match_decoder_and_losses(settings, chosen)
    if not MODELS[actual.model].curved:
        settings["curvature"] = 0.0
    _drop_what_has_no_effect(graph, settings)
    used = settings_of(actual.task, actual.model)
    resolved = RunSpec(**RunSpec().model_dump() | {k: v for k, v in settings.items() if k in used})
    TASKS[spec.task].check(graph, resolved)
    MODELS[resolved.model].check(graph, resolved)
    _check_feature_changes(graph, resolved)
    return resolved


def flat_twin(graph: Graph, spec: RunSpec) -> RunSpec | None:
    """The same run at c = 0, resolved; None for a run that is flat already."""
    if resolve(graph, spec).curvature == 0:
        return None
    return resolve(graph, spec.but(curvature=0))


def _preset(graph: Graph, spec: RunSpec) -> dict[str, Any]:
    if spec.preset == "tuned":
        return tuned_settings(graph, spec)
    if spec.model == "dhypr" or (spec.task, graph.name, spec.model) in BASELINES:
        return dhypr_settings(graph, spec)
    return paper_settings(graph, spec)


def _match_decoder_and_losses(settings: dict[str, Any], chosen: dict[str, Any]) -> None:
    """Choosing a decoder trains it, and switching its loss on or off chooses it or the other."""
    settings.setdefault("fermi_dirac_weight", 1)
    if "decoder" not in chosen:
        settings["decoder"] = "gravity" if settings.get("gravity_weight") else "fermi-dirac"
    if settings["decoder"] == "gravity" and "gravity_weight" not in chosen:
        settings["gravity_weight"] = settings.get("gravity_weight") or 1
    if settings["decoder"] == "fermi-dirac":
        settings["gravity_weight"] = chosen.get("gravity_weight", 0)
        if "fermi_dirac_weight" not in chosen:
            settings["fermi_dirac_weight"] = settings["fermi_dirac_weight"] or 1


def _drop_what_has_no_effect(graph: Graph, settings: dict[str, Any]) -> None:
    if graph.features is None and settings.get("features") != "identity":
        settings["features"] = "structural"
    if settings.get("task") == "lp" and not settings["fermi_dirac_weight"]:
        settings.pop("loss", None)
    if settings["sources"] and settings["sources"] > (half := len(linked_nodes(graph)) // 2):
        settings["sources"] = half * (graph.nodes > ALL_PAIRS_UP_TO)
    idle = {
        "scaling": settings.get("features") in ("structural", "identity"),
        "degree": settings.get("features") == "identity",
        "margin": settings.get("loss") != "margin",
        "labels_per_class": settings.get("label_rate"),
        "gravity_falloff": not settings.get("gravity_weight"),
        "mass": not settings.get("gravity_weight"),
        "direction_weight": not (settings.get("gravity_weight") and graph.directed),
    }
    for name in filter(idle.get, idle):
        settings.pop(name, None)


def _check_feature_changes(graph: Graph, spec: RunSpec) -> None:
    if (spec.noise or spec.gamma) and spec.features in ("structural", "identity"):
        why = f"{graph.name} has none" if graph.features is None else "this run does not read them"
        raise InputError(f"noise and gamma change a graph's own features, and {why}.")
    if spec.gamma and not graph.is_tree:
        raise InputError(
            f"gamma passes features from parent to child, and {graph.name} is no tree."
        )
