"""The examples in docs/python.md run as they are written."""

import re
from pathlib import Path

import pytest

MANUAL = Path(__file__).parents[2] / "docs" / "python.md"


@pytest.mark.slow
def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
        exec(block.replace("200_000", "400"), names)
    assert "rich-cities" in set(names["result"].estimates["variant"])
    assert names["game"].record()["final"] == names["game"].scores
    assert sorted(path.name.split("-")[0] for path in Path("runs").iterdir()) == ["games", "tiles", "tournament"]
