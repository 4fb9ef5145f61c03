import random
import re
from pathlib import Path

import polars as pl
import pytest

from corpustools import clean, scan_ledger
from corpustools.core.pairs import pair_folders

# Model-written parts in English, French and Spanish. Two clauses make a sentence.
_PARTS = [
    "the farmer|le fermier|el granjero;my sister|ma sœur|mi hermana;our teacher|notre professeur|nuestro maestro;"
    "a child|un enfant|un niño;his friend|son ami|su amigo;that doctor|ce médecin|ese médico",
    "bought|a acheté|compró;sold|a vendu|vendió;found|a trouvé|encontró;lost|a perdu|perdió;painted|a peint|pintó",
    "one boat|un bateau|un barco;two chairs|deux chaises|dos sillas;some shoes|des chaussures|unos zapatos;"
    "three baskets|trois paniers|tres cestas;old books|de vieux livres|libros viejos",
    "yesterday|hier|ayer;this morning|ce matin|esta mañana;last week|la semaine dernière|la semana pasada;"
    "before dawn|avant l'aube|antes del amanecer;near town|près de la ville|cerca del pueblo",
]
_BUT = ("but", "mais", "pero")


@pytest.fixture(scope="session")
def wide():
    """A table of 200 rows with the columns en, fr and es. No row is a near-copy of another."""
    slots, pick = [[part.split("|") for part in slot.split(";")] for slot in _PARTS], random.Random(0).choice
    rows, taken = [], []
    while len(rows) < 200:
        row = [" ".join(words).capitalize() + "." for words in zip(*map(pick, [*slots, [_BUT], *slots]), strict=True)]
        words = [set(re.findall(r"\w+", text.lower())) for text in row]
        if all(len(a & b) < 0.8 * max(len(a), len(b)) for other in taken for a, b in zip(words, other, strict=True)):
            rows.append(row)
            taken.append(words)
    return pl.DataFrame(rows, schema=["en", "fr", "es"], orient="row")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save(tmp_path):
    def write(name, rows, **options):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        rows.write_csv(tmp_path / name, separator="\t", quote_style="never", **options)
        return name

    return write


@pytest.fixture
def cook(tmp_path):
    """Clean by a recipe, in English and without adequacy."""

    def run(recipe, out="out", **options):
        (tmp_path / "dataset.toml").write_text(f'src = "en"\nadequacy = "off"\n{recipe}', "utf-8")
        return clean(out=out, config="dataset.toml", **options)

    return run


@pytest.fixture(scope="session")
def splits_of():
    """The split of each kept English sentence, by pair."""

    def read(out):
        ledgers = {name: scan_ledger(out, name).filter(pl.col("reason").is_null()) for name in pair_folders(Path(out))}
        return {name: dict(rows.select("source", "split").collect().rows()) for name, rows in ledgers.items()}

    return read
