import polars as pl
import pytest

from corpustools.io import readers
from corpustools.io.readers.read_options import ReadOptions


@pytest.fixture
def save(tmp_path, monkeypatch):
    """Write files into the working folder, and give their names."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(files)

    return write


@pytest.fixture
def read(save):
    """The rows of some inputs, or of files given as {name: content}. English-French unless told."""

    def run(inputs, **options):
        inputs = save(inputs) if isinstance(inputs, dict) else inputs
        return pl.concat(readers.read(inputs, ReadOptions(**{"src": "en", "tgt": "fr"} | options)), how="diagonal")

    return run


@pytest.fixture
def pairs(read):
    """Like `read`, but only the texts of the rows that have some and no reason."""

    def run(inputs, **options):
        rows = read(inputs, **options).filter(pl.col("reason").is_null(), pl.col("source_original") != "")
        return rows.select("source_original", "target_original").rows()

    return run
