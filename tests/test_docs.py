import re
from pathlib import Path

import pytest

from engine import RunSpec

DOCS = Path(__file__).parents[1] / "docs"
EXAMPLES = re.findall(r"```python\n(.*?)```", (DOCS / "command-line.md").read_text("utf-8"), re.S)


@pytest.mark.parametrize("index", range(2))
def test_the_python_examples_run(index):
    names = {}
    exec(EXAMPLES[index], names)
    assert names[["result", "curved"][index]].status == "done"


def test_every_setting_is_documented_as_the_dashboard_explains_it():
    rows = (DOCS / "settings.md").read_text("utf-8").splitlines()
    for name, field in RunSpec.model_fields.items():
        assert any(row.startswith(f"| `{name}` |") and field.description in row for row in rows)
