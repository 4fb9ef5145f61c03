"""The training text of the language and dialect models, as words and their counts."""

from pathlib import Path

import polars as pl

from corpustools.languages.packs import load_pack
from corpustools.languages.tags import parse_language
from corpustools.models.langid.sequences import PLAIN_LETTERS
from corpustools.models.langid.tokenizer import count_words
from corpustools.text.repair import repair

# Fante has only 60 lines of real text, so Akuapem words are respelled as Fante. These rules are model-written, from
# the regular differences that those lines show; no speaker has checked them.
FANTE_WORDS = {
    "sɛ": "dɛ", "wɔn": "hɔn", "yɛn": "hɛn", "mo": "hom", "so": "do", "saa": "dɛm", "nea": "dza", "sɛnea": "mbrɛ",
    "nyinaa": "nyina", "eyi": "iyi", "efisɛ": "osiandɛ", "onipa": "nyimpa", "nnipa": "nyimpa", "asase": "asaase",
    "ɔbarima": "banyin", "mmarima": "mbanyin", "anaasɛ": "anaadɛ", "nneɛma": "ndzɛmba",
}  # fmt: skip
FANTE_SOUNDS = [
    (r"^(w?)a([^aeiouɛɔ]+[iu])", "${1}e$2"),  # adwuma, edwuma
    (r"^wɔa([^aeiouɛɔ]+[iu])", "woe$1"),  # wɔadi, woedzi
    (r"([aeiouɛɔ])r[eiou]$", "${1}r"),  # bere, ber
    (r"(.[eɔ])ne$", "${1}n"),  # bɔne, bɔn
    (r"^mm([^u])", "mb$1"),  # mmara, mbra
    (r"^nn([aɔu].)", "nd$1"),  # nnua, ndua
    (r"ni", "nyi"),  # anim, enyim
    (r"d([ei])", "dz$1"),  # ade, adze
    (r"t([ei])", "ts$1"),  # nti, ntsi
]


def repaired(texts: pl.Series, code: str) -> pl.Series:
    """The texts as `clean` hands them to the models."""
    return repair(texts, load_pack(parse_language(code)))["text"]


def words_of(texts: pl.Series, code: str) -> pl.DataFrame:
    """Each `word` of the repaired texts, and its `count`."""
    return count_words(repaired(texts, code))


def mix(*parts: tuple[pl.DataFrame, float]) -> pl.DataFrame:
    """The sum of word counts, each multiplied by its factor."""
    scaled = pl.concat(words.with_columns(pl.col("count") * factor) for words, factor in parts)
    return scaled.group_by("word").agg(pl.col("count").sum()).sort("word")


def at_most(words: pl.DataFrame, total: float) -> tuple[pl.DataFrame, float]:
    """A part for `mix` that counts as no more than `total` words."""
    return words, min(1, total / max(1, words["count"].sum()))


def without_marks(words: pl.DataFrame) -> pl.DataFrame:
    """The words as typed on an English keyboard."""
    plain = pl.col("word").str.normalize("NFD").str.replace_all(r"\p{M}", "").str.replace_many(PLAIN_LETTERS)
    return words.with_columns(plain).filter(pl.col("word") != "")


def as_fante(akuapem: pl.DataFrame) -> pl.DataFrame:
    """Akuapem words, respelled."""
    respelled = pl.col("word")
    for pattern, replacement in FANTE_SOUNDS:
        respelled = respelled.str.replace_all(pattern, replacement)
    return akuapem.with_columns(pl.col("word").replace_strict(FANTE_WORDS, default=respelled))


def read_bibles(data: Path, chosen: pl.Expr | bool = True) -> dict[str, pl.DataFrame]:
    """The words of the Akuapem and the Asante Bible, by tag."""
    verses = pl.read_parquet(data / "dialect/train.parquet").filter(chosen)
    return {tag: words_of(verses.filter(dialect=tag)["text"], "tw") for tag in ("tw-akuapem", "tw-asante")}
