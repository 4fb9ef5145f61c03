"""Fit the identifiers' parameters on held-out training text: python training/lid_search.py DATA

It prints the values that it finds beside the shipped ones, and changes no file.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import lid_dialects
import lid_languages
import polars as pl
from lid_text import read_bibles, repaired

from corpustools.languages.tags import parse_language
from corpustools.models.langid.builtin import BuiltinIdentifier, GuessParameters, VerifyParameters
from corpustools.models.langid.dialect_labeller import DialectLabeller, DialectParameters
from corpustools.models.langid.labels import UNDETERMINED, family_of
from corpustools.models.langid.ngram_model import NgramModel
from corpustools.text.scan import Scan

Parameters = GuessParameters | VerifyParameters | DialectParameters

HELD_OUT = ["ntrex", "injongo"]
LINES_PER_LABEL = 120
STEPS = (2, 1.4, 1.15)
# What an error costs, where a line that is left undecided costs 1. Users have few pairs to spare.
LOST_LINE, WRONG_DIALECT = 100, 5


def search(shipped: Parameters, loss: Callable[..., float]) -> None:
    """Coordinate descent from the shipped values: scale one at a time, by ever smaller steps, while the loss falls."""
    best, least = shipped, loss(shipped)
    for step in STEPS:
        for name in shipped._fields:
            for factor in (step, 1 / step):
                while (found := loss(tried := best._replace(**{name: getattr(best, name) * factor}))) < least - 1e-4:
                    best, least = tried, found
    print(f"{type(shipped).__name__:20} shipped  fitted")
    for name, before, after in [*zip(shipped._fields, shipped, best, strict=True), ("(loss)", loss(shipped), least)]:
        print(f"  {name:18} {before:7.3f} {after:7.3f}", flush=True)


def held_out_lines(data: Path) -> Iterator[pl.DataFrame]:
    """Each label's lines. Every other one is cut to two to seven words, as everyday text is short."""
    lines = pl.read_parquet(data / "langid/train.parquet").filter(pl.col("collection").is_in(HELD_OUT))
    place = pl.int_range(pl.len())
    short = pl.col("text").str.split(" ").list.head(2 + place // 2 % 6).list.join(" ")
    for (given,), own in lines.group_by("label", maintain_order=True):
        label = lid_languages.label_of(given)
        own = own.sample(LINES_PER_LABEL, seed=0).select(text=pl.when(place % 2 == 0).then("text").otherwise(short))
        yield pl.select(text=repaired(own["text"], label), label=pl.lit(label))


def guess_loss(model: NgramModel, lines: pl.DataFrame, parameters: GuessParameters) -> float:
    """The error rate, plus the Brier score of the confidence. A language that the model lacks should get `und`."""
    identifier = BuiltinIdentifier(model, guessing=parameters)
    guesses = identifier.guess(lines["text"])
    known = set(identifier.labels.families)
    truth = {tag: it if (it := family_of(tag.split("-")[0])) in known else UNDETERMINED for tag in set(lines["label"])}
    found = guesses["language"].replace({code: family_of(code) for code in guesses["language"].unique()})
    right = (found == lines["label"].replace(truth)).cast(pl.Float32)
    return (1 - right + (guesses["confidence"] - right) ** 2).mean()


def verify_loss(model: NgramModel, lines: pl.DataFrame, parameters: VerifyParameters) -> float:
    """The errors on a language's own lines, on English as the other side's, and on lines of any language."""
    identifier = BuiltinIdentifier(model, verifying=parameters)
    english, results = identifier.labels.of(parse_language("en")), []
    for seed, label in enumerate(sorted(set(lines["label"]) & set(model.labels) - {"en-Latn"})[::2]):
        rows = pl.concat([lines.filter(pl.col("label").is_in([label, "en-Latn"])), lines.sample(100, seed=seed)])
        found = identifier.verify(
            rows["text"], Scan(rows["text"]), identifier.labels.of(parse_language(label)), english
        )
        results.append(found.with_columns(is_own=rows["label"] == label, is_english=rows["label"] == "en-Latn"))
    errors = [
        LOST_LINE * pl.col("found").is_not_null().filter(pl.col("is_own")).mean(),
        LOST_LINE * pl.col("reads_as_other").filter(pl.col("is_own")).mean(),
        pl.col("found").is_null().filter(~pl.col("is_own")).mean(),
        1 - pl.col("reads_as_other").filter(pl.col("is_english")).mean(),
    ]
    return pl.concat(results).select(sum(errors)).item()


def dialect_loss(model: NgramModel, verses: pl.DataFrame, parameters: DialectParameters) -> float:
    found = DialectLabeller(model, parameters).label(verses["text"])["dialect"]
    return (found == "tw").mean() + WRONG_DIALECT * ((found != "tw") & (found != verses["dialect"])).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data

    words = lid_languages.read_words(data, HELD_OUT)
    unseen = set(sorted(words)[::20]) - {"en-Latn", "und-Latn"}
    model = lid_languages.build({label: own for label, own in words.items() if label not in unseen})
    lines = pl.concat(held_out_lines(data))
    search(GuessParameters(), partial(guess_loss, model, lines))
    search(VerifyParameters(), partial(verify_loss, model, lines))

    verses = pl.read_parquet(data / "dialect/train.parquet")
    is_held_out = pl.col("book").rank("dense") % 5 == 0
    bibles = read_bibles(data, ~is_held_out)
    model = lid_dialects.learn(bibles, pl.read_parquet(data / "langid/train.parquet"))
    verses = verses.filter(is_held_out)
    search(DialectParameters(), partial(dialect_loss, model, verses.with_columns(repaired(verses["text"], "tw"))))


if __name__ == "__main__":
    main()
