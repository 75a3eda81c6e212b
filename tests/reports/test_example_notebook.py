"""The example notebook runs in a real kernel."""

from pathlib import Path

import pytest

NOTEBOOK = Path(__file__).parents[2] / "examples" / "balance.ipynb"


@pytest.mark.slow
def test_the_notebook_shows_a_result_and_a_board(tmp_path):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    nbclient.NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    result, estimates, seats, game = (out.data["text/html"] for out in outputs if out.output_type == "execute_result")
    assert 'class="finding' in result
    assert "data:image/png" in result
    assert "role:miller" in estimates
    assert "score" in seats
    assert "The board" in game
