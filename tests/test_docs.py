"""The manual's examples and the notebooks run, and the reference pages name everything."""

import dataclasses
import os
import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

from corpustools.core.ledger import LEDGER
from corpustools.core.settings import TABLES, Settings, flag_of
from corpustools.stages.pipeline import all_reasons

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"sh": ["bash", "-e", "-o", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def examples(page, kind):
    return "\n".join(re.findall(rf"^```{kind}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL))


@pytest.fixture
def checkout(samples, tmp_path):
    (tmp_path / "samples").symlink_to(samples)
    return tmp_path


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(examples(page, kind) for kind in RUNNERS)], ids=lambda page: page.name
)
def test_examples_run(page, checkout):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for kind, runner in RUNNERS.items():
        done = subprocess.run(
            [*runner, examples(page, kind)], cwd=checkout, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("reasons.md", [*all_reasons(), *LEDGER]),
        (
            "commands.md",
            [flag_of(field.name) for field in dataclasses.fields(Settings) if field.metadata["group"] != TABLES],
        ),
    ],
    ids=["reasons", "flags"],
)
def test_the_reference_is_complete(page, names):
    text = (ROOT / "docs" / page).read_text("utf-8")
    assert [name for name in names if f"`{name}" not in text] == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.name)
def test_notebooks_run_and_plot(path, checkout):
    (checkout / "notebooks").mkdir()
    notebook = nbformat.read(path, as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": checkout / "notebooks"}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
