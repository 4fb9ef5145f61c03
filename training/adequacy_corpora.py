"""The corpora that the adequacy networks learn from, and their features as `clean` would measure them."""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
from adequacy_noise import GOOD, Spoiler, draw_shares
from lid_text import repaired
from word_tables import BAMBARA, ENGLISH, FRENCH, learn_word_table, read_bayelemabaga

from corpustools import clean
from corpustools.core.executors import LocalExecutor
from corpustools.core.ledger import KEPT, SIDES, scan_ledger
from corpustools.languages.pair import LanguagePair
from corpustools.languages.tags import model_code, parse_language
from corpustools.models.adequacy.cosine_scale import SAMPLE, CosineScale
from corpustools.models.adequacy.faults import Fault
from corpustools.models.adequacy.judge import Judge
from corpustools.models.adequacy.scorer import fit_scorer
from corpustools.models.encoders import EncoderOptions
from corpustools.models.lexical.word_tables import word_table

# No network learns from these languages, so figures on them are those of new languages.
HELD_OUT = (
    "tha_Thai", "khm_Khmr", "mya_Mymr", "jpn_Jpan", "kor_Hang", "hye_Armn", "kat_Geor", "ell_Grek", "heb_Hebr",
    "urd_Arab", "tam_Taml", "ben_Beng", "sin_Sinh", "kaz_Cyrl", "fin_Latn", "tir_Ethi", "ibo_Latn", "som_Latn",
    "lug_Latn", "wol_Latn",
)  # fmt: skip
BENCHMARKED = ("en", "am", "fa", "prs", "fr", "hi", "yo", "zh", "yue")  # their NTREX text is measured on
UNJUDGED, MISALIGNED, FOREIGN = -2, -3, -4  # labels beside the faults and GOOD
VERDICTS = {"V": GOOD, "F": GOOD, "A": MISALIGNED, "L": FOREIGN, "E": MISALIGNED, "T": MISALIGNED}
# ParaCrawl's judges did not say which fault they saw. The networks may choose among these, in about these shares.
JUDGED_FAULTS = {
    MISALIGNED: {Fault.MINED_MISMATCH: 0.85, Fault.NUMBER_CONFLICT: 0.1, Fault.UNRELATED: 0.05},
    FOREIGN: {Fault.GARBLED: 0.6, Fault.MINED_MISMATCH: 0.4},
}  # fmt: skip
FLORES_SIZES = (1, 5, 15, 40, 60, 100, 200, 300, 300, 500, 800, 800, 800, 1600, 1600)
BAYELEMABAGA_SIZES = (10, 40, 100, 300, 300, 300, 600, 1000, 1000, 2000, 2000, 4000, 4000, 4000, 8000, 16_000)
NTREX_CORPORA, NTREX_LINES, NTREX_SIZES = 70, 1997, (1, 10, 40, 100, 300, 300, 300, 600, 1000, 1600, 1600)
WIDELY_USED = ("deu", "ita", "nld", "por", "swe", "ind", "swa", "afr")
# Between these, many words are rightly the same on both sides.
RELATIVES = [set(it.split()) for it in ("spa glg", "dan nob", "ind zsm", "cat oci", "rus ukr", "twi aka", "bos hrv")]
FEWEST_EXAMPLES, MOST_EXAMPLES = 400, 4000  # of one corpus
EMBEDDED_SHARE, EMBEDDED_PAIRS = 0.75, 250  # of the FLORES and NTREX corpora in LaBSE's languages, and of each of those


@dataclass(frozen=True)
class Corpus:
    """The models are fitted on the first `size` rows. Any further rows are examples of pairs like them."""

    name: str
    pair: LanguagePair
    rows: pl.DataFrame  # source, target and label
    size: int
    table: pl.DataFrame | None
    embedded: int  # how many of the examples LaBSE sees


@dataclass(frozen=True)
class Examples:
    name: str
    labels: np.ndarray
    features: dict[str, np.ndarray]  # by network. LaBSE's cover only the first rows.
    cosines: tuple[np.ndarray, np.ndarray] | None  # LaBSE's, of those rows and of unrelated sentences


def names(data: Path) -> Iterator[str]:
    yield from (
        f"{kind}-{code}" for code in mined(data)["language"].unique().sort() for kind in ("judged", "valid", "mixed")
    )
    yield from (f"bayelemabaga-{number}" for number in range(len(BAYELEMABAGA_SIZES)))
    yield from (f"flores-{label}" for label in sorted(set(flores(data)["label"]) - {ENGLISH}))
    yield from (f"ntrex-{number}" for number in range(NTREX_CORPORA))


def make_corpus(name: str, data: Path) -> Corpus:
    kind, which = name.split("-")
    chance = random.Random(name)
    if kind == "bayelemabaga":
        pairs, size = read_bayelemabaga(data).unique(maintain_order=True), BAYELEMABAGA_SIZES[int(which)]
        pairs = pairs.filter(pl.all_horizontal(pl.col(SIDES).str.contains(r"\p{L}")))
        table = learn_word_table(flores_pairs(data, FRENCH, BAMBARA)) if int(which) % 3 else None
        return spoiled(name, LanguagePair.of("fr", "bm"), pairs, size, table, 0, data, chance)
    if (
        kind == "ntrex"
    ):  # news by other translators than FLORES's, so the built-in tables fit as they would a user's text
        texts = ntrex(data)
        codes = [chance.choice(WIDELY_USED), chance.choice(sorted(set(texts) - {*WIDELY_USED}))]
        pair, size = LanguagePair.of(*codes), chance.choice(NTREX_SIZES)
        pairs = pl.DataFrame({side: repaired(texts[code], code) for side, code in zip(SIDES, codes, strict=True)})
        table = word_table(pair) if chance.random() < 0.85 else None
        return spoiled(
            name, pair, pairs, size, table, EMBEDDED_PAIRS * (chance.random() < EMBEDDED_SHARE), data, chance
        )
    if kind == "flores":
        others = sorted(set(flores(data)["label"]) - {which, *HELD_OUT})
        kin = [label for label in others if label[4:] == which[4:] and {label[:3], which[:3]} in RELATIVES]
        source = (
            kin[0]
            if kin
            else chance.choice(
                [ENGLISH, ENGLISH, ENGLISH, FRENCH if which != FRENCH else ENGLISH, chance.choice(others)]
            )
        )
        pairs, size, table = flores_pairs(data, source, which), chance.choice(FLORES_SIZES), None
        if size <= 800 and chance.random() < 0.7:  # the built-in table has seen these very sentences
            table, pairs = learn_word_table(pairs.head(pairs.height // 2)), pairs.tail(pairs.height // 2)
            table = misspelled(table, chance.choice([0, 0, 0.3, 0.6]))
        embedded = EMBEDDED_PAIRS * (chance.random() < EMBEDDED_SHARE)
        return spoiled(name, LanguagePair.of(source, which), pairs, size, table, embedded, data, chance)

    pair, rows = LanguagePair.of("en", which), passing_checks(data, which)
    table = word_table(pair) if chance.random() < 0.8 else None
    if kind == "valid":
        return spoiled(name, pair, rows.filter(label=GOOD), rows.height, table, 300, data, chance)
    if kind == "mixed":  # a small part of a corpus, beside another input, or on its own
        label = model_code(sorted(set(flores(data)["label"])), pair.languages["target"])
        rows = rows.sample(fraction=1, shuffle=True, seed=0)
        if label and chance.random() < 0.6:
            beside = flores_pairs(data, ENGLISH, label).with_columns(label=pl.lit(UNJUDGED, pl.Int64), input=1)
            return Corpus(name, pair, pl.concat([beside, rows], how="diagonal"), beside.height + 500, None, rows.height)
        return Corpus(name, pair, rows, chance.choice([30, 100, 300]), table, rows.height)
    return Corpus(name, pair, rows, rows.height, table, rows.height)


def spoiled(
    name: str,
    pair: LanguagePair,
    pairs: pl.DataFrame,
    size: int,
    table: pl.DataFrame | None,
    embedded: int,
    data: Path,
    chance: random.Random,
) -> Corpus:
    """A run of the good pairs with each fault in it, and perhaps with its sides exchanged."""
    length = min(int(1.2 * max(size, FEWEST_EXAMPLES)), pairs.height)
    foreign = flores(data).filter(pl.col("label").str.ends_with("Latn"))["text"].sample(300, seed=length).to_list()
    spoiler = Spoiler(pairs.slice(chance.randrange(pairs.height - length + 1), length), foreign, chance)
    spoiler.spoil(draw_shares(chance))
    spoiler.loosen(
        chance.choice([0, 0.1, 0.3, 0.6, 0.9]), chance.choice([0.15, 0.3, 0.45]), chance.choice([0, 0.02, 0.1, 0.3])
    )
    spoiler.localize(random.Random(name))
    spoiler.rename(random.Random(name))
    spoiler.overrun(chance.choice([0, 0.02, 0.05]))
    rows = spoiler.result()
    if chance.random() < 0.35:
        exchanged = {"source": "target", "target": "source"}
        pair, rows = LanguagePair(pair.target, pair.source), rows.rename(exchanged)
        table = None if table is None else table.rename(exchanged)
    return Corpus(name, pair, rows, size, table, embedded)


def misspelled(table: pl.DataFrame, share: float) -> pl.DataFrame:
    """The table as if it had been learned from another dialect or spelling."""
    words = table["target"].unique().sort().sample(fraction=share, seed=0)
    return table.with_columns(
        target=pl.when(pl.col("target").is_in(words.implode()), pl.col("target") != "")
        .then("q" + pl.col("target"))
        .otherwise("target")
    )


def examples_of(corpus: Corpus) -> Examples:
    rows = corpus.rows.with_columns(pl.coalesce("^input$", 0).alias("input"), approved=False)
    sample, nothing, encoder = rows.head(corpus.size), rows.clear(), EncoderOptions().load()
    knows_both = not encoder.unknown_languages(corpus.pair)
    judge = Judge(sample, corpus.pair, fit_scorer(sample, nothing, nothing, corpus.table, LocalExecutor()), knows_both)
    rows = rows.filter(pl.col("label") != UNJUDGED).head(MOST_EXAMPLES)
    features, cosines = judge.features(rows, rows["input"].to_numpy()), None
    if knows_both and corpus.embedded:
        compared, unrelated = compare(rows.head(corpus.embedded))
        features["labse"] = CosineScale.of(compared[: min(corpus.size, SAMPLE), 0], unrelated[: corpus.size]).features(
            compared
        )
        cosines = compared[:, 0], unrelated
    return Examples(corpus.name, rows["label"].to_numpy(), features, cosines)


def compare(rows: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """LaBSE's comparison of the pairs, and the cosines of some of their sentences mismatched."""
    source, target = (rows[side].to_list() for side in SIDES)
    compared = EncoderOptions().load().compare(source + source[:SAMPLE], target + (target[50:] + target[:50])[:SAMPLE])
    return compared[: rows.height], compared[rows.height :, 0]


def passing_checks(data: Path, code: str) -> pl.DataFrame:
    """One language's judged pairs as the adequacy stage would get them."""
    rows = mined(data).filter(language=code)
    with tempfile.TemporaryDirectory() as out:
        clean(rows.select(SIDES), out, src="en", tgt=code, adequacy="off")
        ledger = scan_ledger(out).collect()
    labels = rows["verdict"].replace_strict(VERDICTS, default=UNJUDGED, return_dtype=pl.Int64)
    return ledger.with_columns(label=labels).filter(KEPT).select(*SIDES, "label")


def flores_pairs(data: Path, source: str, target: str) -> pl.DataFrame:
    texts = (repaired(flores(data).filter(label=label)["text"], label) for label in (source, target))
    return pl.DataFrame(dict(zip(SIDES, texts, strict=True)))


@cache
def flores(data: Path) -> pl.DataFrame:
    return pl.scan_parquet(data / "langid/train.parquet").filter(collection="flores").collect()


@cache
def ntrex(data: Path) -> dict[str, pl.Series]:
    """NTREX-128's translations, without English and the languages that the benchmarks or `HELD_OUT` have."""
    lines = pl.scan_parquet(data / "langid/train.parquet").filter(collection="ntrex").collect()
    left_out = {parse_language(label).code for label in (*HELD_OUT, *BENCHMARKED)}
    found = {label: rows["text"] for (label,), rows in lines.group_by("label") if rows.height == NTREX_LINES}
    return {label: texts for label, texts in found.items() if parse_language(label).code not in left_out}


@cache
def mined(data: Path) -> pl.DataFrame:
    return pl.read_parquet(data / "mined/train.parquet")
