"""Build each language's profile: python training/lid_profiles.py DATA

A language is learned from FLORES-200, or from NTREX if FLORES lacks it. So NTREX is mostly held out.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from lid_languages import LEFT_OUT, label_of
from lid_text import repaired

from corpustools.languages.scripts import scripts_of
from corpustools.languages.tags import parse_language
from corpustools.models.langid.profiles import PROFILES_PATH
from corpustools.models.langid.sequences import HAN, Sequences
from corpustools.text.diacritics import ABOVE, BELOW, KINDS, PLAIN, SPECIAL, count_kind, letters_of
from corpustools.text.scan import Scan

SEQUENCES, HAN_CHARACTERS = 1000, 400
# A kind of diacritic is needed if text has this many per character. Rarer ones, such as ç in French, ß in German and
# the accents of loan words, are often absent from correct text.
NEEDED = 0.005
# FLORES has these, but an accepted spelling does without them. The lists are model-written.
OPTIONAL = {
    ABOVE: "ace ay ban bm bug dyu kam kea li lmo pap qu sg sm su taq to tum ty umb",
    SPECIAL: "kr lij szl taq vec",
    BELOW: "lij nus taq",
}
LETTERS_SHOWN, NOT_A_LOAN = 4, 0.0003


def read_texts(data: Path, collection: str) -> dict[str, pl.Series]:
    """The lines of each label, such as tw-Latn. Where several variants share a label, it has the first."""
    lines = pl.scan_parquet(data / "langid/train.parquet").filter(collection=collection).collect()
    texts: dict[str, pl.Series] = {}
    for (given,), group in lines.group_by("label", maintain_order=True):
        texts.setdefault(given if given in LEFT_OUT else label_of(given), group["text"])
    return {label: own for label, own in texts.items() if label not in LEFT_OUT}


def script_of(label: str) -> str:
    return scripts_of(parse_language(label))[0]


def profile(label: str, texts: pl.Series) -> dict[str, object]:
    code, script = label.partition("-")[0], script_of(label)
    is_held_out = pl.int_range(len(texts), eager=True) % 8 == 0
    learned = Sequences.of(texts.filter(~is_held_out), script)
    surplus = learned.surplus()
    best = np.argsort(-surplus, kind="stable")[: HAN_CHARACTERS if script == HAN else SEQUENCES]
    typical = np.sort(learned.keys[best[surplus[best] > 0]])
    return {
        "code": code,
        "script": script,
        "typical": typical.tolist(),
        "gain": round(np.median(Sequences.of(texts.filter(is_held_out), script).gains(typical)), 3),
        "diacritics": json.dumps(dict(needed_diacritics(texts, code, script)), ensure_ascii=False),
    }


def needed_diacritics(texts: pl.Series, code: str, script: str) -> Iterator[tuple[str, tuple[str, float]]]:
    scan = Scan(texts.str.to_lowercase())
    commonest = "".join(letter for letter, _ in Counter(scan.frequencies).most_common() if letter.isalpha())
    for kind in KINDS if script in PLAIN else ():
        density = count_kind(scan, kind, script).sum() / scan.lengths.sum()
        common = [
            it for it in letters_of(kind, script, commonest) if scan.frequencies[it] > NOT_A_LOAN * len(scan.codes)
        ]
        if density >= NEEDED and code not in OPTIONAL[kind].split():
            yield kind, ("".join(common[:LETTERS_SHOWN]), round(density, 4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    texts = read_texts(data, "ntrex") | read_texts(data, "flores")
    rows = [profile(label, repaired(texts[label], label)) for label in sorted(texts)]
    table = pl.DataFrame(rows, schema_overrides={"typical": pl.List(pl.UInt64)})
    table.write_parquet(PROFILES_PATH, compression_level=19)
    print(f"{PROFILES_PATH}: {table.height} profiles, {PROFILES_PATH.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
