import itertools
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from corpustools.api import clean
from corpustools.core.ledger import scan_ledger

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Model-written parts, which combine into 4,096 English-French pairs.
_PARTS = [
    "The farmer|Le fermier;My sister|Ma sœur;The teacher|Le professeur;Our neighbour|Notre voisin;"
    "The doctor|Le médecin;A child|Un enfant;The old woman|La vieille femme;His friend|Son ami",
    "bought|a acheté;sold|a vendu;found|a trouvé;lost|a perdu;painted|a peint;washed|a lavé;hid|a caché;took|a pris",
    "a boat|un bateau;the table|la table;two chairs|deux chaises;a red car|une voiture rouge;the box|la boîte;"
    "some shoes|des chaussures;a basket|un panier;the bicycle|le vélo",
    "yesterday|hier;this morning|ce matin;in the village|dans le village;near the river|près de la rivière;"
    "last week|la semaine dernière;at the market|au marché;before the rain|avant la pluie;at night|pendant la nuit",
]


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent.parent / "samples"


@pytest.fixture(scope="session")
def good_pairs():
    """Distinct English-French translations, in a fixed random order."""
    choices = [[part.split("|") for part in slot.split(";")] for slot in _PARTS]
    pairs = [tuple(" ".join(side) + "." for side in zip(*parts, strict=True)) for parts in itertools.product(*choices)]
    random.Random(0).shuffle(pairs)
    return pairs


@pytest.fixture(scope="session")
def varied_pairs(good_pairs):
    """Longer pairs of which none is a near-copy of another, as many of `good_pairs` are."""
    joined = (
        (f"{one[0][:-1]} and {other[0].lower()}", f"{one[1][:-1]} et {other[1].lower()}")
        for one, other in zip(good_pairs[::2], good_pairs[1::2], strict=True)
    )
    pairs, seen = [], []
    for pair in joined:
        sides = [set(re.findall(r"\w+", text.lower())) for text in pair]
        if all(len(a & b) < 0.75 * max(len(a), len(b)) for other in seen for a, b in zip(sides, other, strict=True)):
            pairs.append(pair)
            seen.append(sides)
        if len(pairs) == 300:
            return pairs
    raise AssertionError("too few varied pairs")


@pytest.fixture(scope="session")
def ledger_of(tmp_path_factory):
    """Clean some pairs, or any input, without adequacy unless asked, and give the ledger."""

    def run(inputs, out=None, **options):
        options = {"src": "en", "tgt": "fr", "adequacy": "off"} | options
        if isinstance(inputs, list) and isinstance(inputs[0], tuple):
            inputs = pl.DataFrame(inputs, schema=["source", "target"], orient="row")
        out = out or tmp_path_factory.mktemp("out")
        clean(inputs, out, **options)
        return scan_ledger(out).collect()

    return run


@pytest.fixture(scope="session")
def write_pairs():
    def write(path, pairs):
        path.write_text("".join("\t".join(pair) + "\n" for pair in pairs), "utf-8")
        return path

    return write


@pytest.fixture(scope="module")
def browser():
    """The machine's Chromium, or else Playwright's own. CI must have one."""
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(program).exists() and not os.environ.get("CI"):
            pytest.skip("no browser: install chromium, or run `.venv/bin/playwright install chromium`")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def cli():
    """Run the real command."""

    def run(*arguments, **keywords):
        command = [sys.executable, "-m", "corpustools", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **keywords)

    return run
