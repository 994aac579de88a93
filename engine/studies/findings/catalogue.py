"""Every study by its key, and the results that are shipped with it."""

from functools import cache
from importlib import resources

from engine.errors import InputError
from engine.studies.findings import directed, questions, real_graphs, synthetic
from engine.studies.findings.scores import StudyScores
from engine.studies.findings.study import Size, Study

STUDIES = {
    study.key: study
    for module in (synthetic, real_graphs, directed, questions)
    for study in module.STUDIES
}


def find_study(key: str) -> Study:
    if key not in STUDIES:
        raise InputError(f"There is no study named {key!r:.60}. Choose from {', '.join(STUDIES)}.")
    return STUDIES[key]


@cache
def recorded(key: str) -> dict[Size, StudyScores]:
    """The weightiest first. Each file is what its own `command` printed with `--json`."""
    folder = resources.files(__package__).joinpath("recorded")
    sizes: list[Size] = ["full", "tuned", "quick"]
    files = {size: folder.joinpath(f"{key}.{size}.json") for size in sizes}
    return {
        s: StudyScores.model_validate_json(f.read_bytes()) for s, f in files.items() if f.is_file()
    }
