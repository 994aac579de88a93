import re
from pathlib import Path

import pytest

from engine import RunResult, RunSpec

DOCS = Path(__file__).parents[1] / "docs"
EXAMPLES = {
    f"{page.stem}-{number}": code
    for page in sorted(DOCS.glob("*.md"))
    if page.stem not in ("files", "sweeps")  # Theirs are checked beside what they describe.
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_python_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(EXAMPLES[name], names)
    assert all(v.status == "done" for v in names.values() if isinstance(v, RunResult))


def test_every_setting_is_documented_as_the_dashboard_explains_it():
    rows = (DOCS / "settings.md").read_text("utf-8").splitlines()
    for name, field in RunSpec.model_fields.items():
        assert any(row.startswith(f"| `{name}` |") and field.description in row for row in rows)
