"""Build the language identifier: python training/lid_languages.py DATA [--hold-out COLLECTION ...] [-o FILE]"""

import argparse
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from random import Random

import langcodes
import numpy as np
import polars as pl
from lid_estimate import pruned
from lid_text import as_fante, at_most, mix, read_bibles, without_marks, words_of
from scipy import sparse

from corpustools.models.langid.builtin import MODEL_PATH
from corpustools.models.langid.ngram_model import NgramModel, quantize

GRAMS, ROWS = 450_000, 39_000  # n-grams, and the rows of weights that they share
ROUNDS = 4
LEAST_ROWS = 60  # for each label
SOLE_SCRIPT = 0.03  # a language that has a script to itself needs few n-grams
SCRIPTS = {"Hans": "Hant", "Jpan": "Hant"}
BORROWED_WORDS = 40_000  # the most that a Bible or Bayelemabaga adds: as much as FLORES has for a language
UNMARKED_SHARE = 0.04
SPEECH_WEIGHT = 3  # the sources are news and encyclopedias, so their few quotations and questions stand for speech
SPEECH = r'[?!؟？！]|^\W*["“„«「]'

RENAMED = {
    # One language under several labels, or varieties whose training text differs too little to tell them apart.
    "aka_Latn": "tw", "twi_Latn": "tw", "twi": "tw", "aka_fante": "fat", "prs": "fa", "prs_Arab": "fa",
    "acm_Arab": "ar", "acq_Arab": "ar", "ars_Arab": "ar", "ajp_Arab": "apc", "fuv_Latn": "ff", "fuc": "ff",
    "pbt_Arab": "ps", "quy_Latn": "qu",
    "nso": "st",  # NTREX's file under this label is in Southern Sotho
    # The script that the text is in, where the label implies another.
    "shi": "shi-Arab", "mey": "mey-Arab", "kor_Hang": "ko", "zho-CN": "zh-Hans", "zho-TW": "zh-Hant",
}  # fmt: skip
LEFT_OUT = [
    "arb_Latn",  # a transliteration made for FLORES, which draws in noise
    "nus",  # TICO-19's Nuer was typed in a legacy font: j5n t55 kv
]


def label_of(given: str) -> str:
    """A collection's label as language and script: tw-Latn."""
    tag = RENAMED.get(given) or langcodes.standardize_tag(given, macro=True)
    language = langcodes.Language.get(tag)
    return f"{language.language}-{language.script or langcodes.Language.make(language.language).maximize().script}"


def read_words(data: Path, held_out: list[str]) -> dict[str, pl.DataFrame]:
    """The counted words of each label."""
    lines = pl.read_parquet(data / "langid/train.parquet")
    lines = lines.filter(~pl.col("collection").is_in(held_out), ~pl.col("label").is_in(LEFT_OUT))
    lines = lines.with_columns(pl.col("label").replace({given: label_of(given) for given in lines["label"].unique()}))
    parts = defaultdict(list)
    for (label,), group in lines.group_by("label"):
        texts = group["text"].unique(maintain_order=True)
        speech = texts.filter(texts.str.contains(SPEECH))
        parts[label] += [(words_of(texts, label), 1), (words_of(speech, label), SPEECH_WEIGHT - 1)]

    bibles = read_bibles(data)
    parts["tw-Latn"] += [at_most(words, BORROWED_WORDS) for words in bibles.values()]
    parts["fat-Latn"].append(at_most(as_fante(bibles["tw-akuapem"]), BORROWED_WORDS))
    for code, name in (("bm", "train.bam"), ("fr", "train.fr")):
        texts = pl.Series((data / "real/bayelemabaga" / name).read_text("utf-8").splitlines())
        parts[f"{code}-Latn"].append(at_most(words_of(texts, code), BORROWED_WORDS))
    parts["und-Latn"].append((gibberish(), 1))
    return {label: in_own_script(mix(*own), label) for label, own in parts.items()}


def gibberish() -> pl.DataFrame:
    """Random letters and runs along a keyboard, so that no language has to answer for them."""
    random = Random(0)
    keys = "qwertyuiopasdfghjklzxcvbnm"
    words = ["".join(random.choices(keys, k=random.randint(4, 14))) for _ in range(30_000)]
    for _ in range(10_000):
        steps = random.choices([1, 1, 1, -1, 0, 2], k=random.randint(4, 10))
        words.append("".join(keys[place % len(keys)] for place in accumulate(steps, initial=random.randrange(26))))
    words += [key * length for key in keys for length in range(5, 15)]
    return pl.DataFrame({"word": words, "count": 1.0})


def in_own_script(words: pl.DataFrame, label: str) -> pl.DataFrame:
    """Without the words of other scripts; in Latin script, with some typed without their marks."""
    if not label.endswith("Latn"):
        return words.filter(~pl.col("word").str.contains(r"\p{Latin}"))
    words = words.filter(pl.col("word").str.contains(r"\p{Latin}"))
    return mix((words, 1 - UNMARKED_SHARE), (without_marks(words), UNMARKED_SHARE))


def compress(words: dict[str, pl.DataFrame]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hashes of the n-grams that matter most, the row of each, and the rows of weights that they share."""
    scripts = [SCRIPTS.get(label[-4:], label[-4:]) for label in words]
    needs = [1 if scripts.count(script) > 1 else SOLE_SCRIPT for script in scripts]
    hashes, weights, frequencies = pruned(list(words.values()), GRAMS, needs)

    # k-means among the n-grams that serve one label most. Frequent ones are likely to start a row of their own.
    owners = (frequencies * abs(weights)).argmax(axis=1)
    frequency = frequencies.sum(axis=1)
    draw = (
        np.random.default_rng(0).exponential(size=len(hashes)) / (frequency * np.sqrt((weights**2).sum(axis=1))) ** 1.25
    )
    is_seed = draw < np.partition(draw, ROWS)[ROWS]
    rows, shared = np.zeros(len(hashes), np.int32), []
    for label in range(len(words)):
        own = np.flatnonzero(owners == label)
        is_seed[own[np.argsort(draw[own])[:LEAST_ROWS]]] = True
        centres, nearest = cluster(weights[own].toarray(), frequency[own], is_seed[own])
        rows[own] = nearest + sum(map(len, shared))
        shared.append(centres)
    return hashes, rows, quantize(np.concatenate(shared))


def cluster(points: np.ndarray, masses: np.ndarray, is_seed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weighted k-means: the centres, and each point's."""
    centres = points[is_seed]
    for _ in range(ROUNDS):
        closeness = points @ centres.T - (centres**2).sum(axis=1) / 2
        _, nearest = np.unique(closeness.argmax(axis=1), return_inverse=True)
        members = sparse.csr_array((masses, (nearest, np.arange(len(points)))))
        centres = (members @ points / members.sum(axis=1)[:, None]).astype(np.float32)
    return centres, nearest


def writers_of(label: str) -> int:
    """How many people write the language, by CLDR's estimate, within bounds."""
    code = label.split("-")[0]
    if code == "und":
        return 10**7
    writers = langcodes.Language.get("ak" if code == "tw" else code).writing_population()
    return int(np.clip(writers, 10**5, 10**9))


def build(words: dict[str, pl.DataFrame]) -> NgramModel:
    """The model of each label's counted words."""
    labels = sorted(words, key=lambda label: (not label.endswith("Latn"), label))
    hashes, rows, weights = compress({label: words[label] for label in labels})
    return NgramModel(tuple(labels), np.array([writers_of(label) for label in labels]), hashes, rows, weights)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--hold-out", nargs="+", default=[], metavar="COLLECTION")
    parser.add_argument("-o", "--output", type=Path, default=MODEL_PATH)
    arguments = parser.parse_args()
    model = build(read_words(arguments.data, arguments.hold_out))
    model.save(arguments.output)
    print(f"{arguments.output}: {len(model.labels)} labels, {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
