"""Measure identification: python benchmarks/langid.py DATA MEASURE [--lid-model FILE]"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from corpustools.languages.pair import LanguagePair
from corpustools.languages.tags import parse_language
from corpustools.models.langid.identifiers import load_identifier
from corpustools.stages.checks.dialect import Dialect
from corpustools.stages.checks.language import IdentifyLanguages
from corpustools.stages.stage import Batch
from corpustools.text.repair import repair
from corpustools.tools.identify import identify


def macrolanguage(tag: str) -> str:
    return tag if tag == "und" else parse_language(tag).macrolanguage


def as_macrolanguages(tags: pl.Series) -> pl.Series:
    return tags.replace({tag: macrolanguage(tag) for tag in tags.unique()})


def languages(data: Path, model: Path | None) -> None:
    """Accuracy on short everyday sentences, and on text from the web."""
    print_accuracy("Tatoeba", pl.read_parquet(data / "langid/test.parquet"), model)
    print_accuracy("web", pl.concat(web_sentences(data)), model)


def held_out(data: Path, model: Path | None) -> None:
    """Accuracy on two collections of the training text, for a model built with `--hold-out ntrex injongo`."""
    if model is None:
        raise SystemExit("The shipped model learned from these lines. Give --lid-model one that did not.")
    lines = pl.read_parquet(data / "langid/train.parquet").filter(pl.int_range(pl.len()).over("label") % 4 == 0)
    for collection in ("ntrex", "injongo"):
        print_accuracy(collection, lines.filter(collection=collection), model)


def print_accuracy(name: str, lines: pl.DataFrame, model: Path | None) -> None:
    """The mean over the labels that the model covers, compared as macrolanguages."""
    covered = {macrolanguage(code) for code in load_identifier(model).labels.codes}
    found = identify(lines["text"], model)["language"]
    lines = lines.with_columns(truth=as_macrolanguages(lines["label"]), found=as_macrolanguages(found))
    known = lines.filter(pl.col("truth").is_in(covered))
    scores = known.group_by("label").agg(right=(pl.col("found") == pl.col("truth")).mean()).sort("right", "label")
    print(f"{name}: {scores['right'].mean():.1%} over {len(scores)} labels, {len(known):,} lines")
    print("  lowest:", ", ".join(f"{label} {right:.1%}" for label, right in scores.head(12).iter_rows()))
    if len(unknown := lines.filter(~pl.col("truth").is_in(covered))):
        print(f"  'und' for {(unknown['found'] == 'und').mean():.1%} of lines in languages that it lacks")


def web_sentences(data: Path) -> Iterator[pl.DataFrame]:
    """Crawled and news sentences of eight words or more, from sets that training never sees."""
    paracrawl = read_pairs(data / "judged/paracrawl.en-fr.tsv.gz").filter(pl.col("label").str.starts_with("good"))
    sets = {"en": paracrawl["source"], "fr": paracrawl["target"]}
    for code, name in (("tw", "news.en-tw"), ("bm", "news.fr-bm")):
        sets[code] = read_pairs(data / f"noisy/{name}.tsv.gz").filter(pl.col("label").str.starts_with("good"))["target"]
    sets["am"] = read_lines(data / "real/amharic-news/amharic.txt")
    for code, texts in sets.items():
        yield texts.filter(texts.str.count_matches(r"\S+") >= 8).to_frame("text").with_columns(label=pl.lit(code))


def dialects(data: Path, model: Path | None) -> None:
    """What `identify` and `clean` make of other translations than the one that the model learned from."""
    test = pl.read_parquet(data / "dialect/test.parquet")
    test = test.with_columns(found=identify(test["text"], model)["language"])
    right = pl.col("found") == pl.col("dialect")
    shares = {
        "right": right.mean(),
        "fits both": (pl.col("found") == "tw").mean(),
        "wrong dialect": (~right & pl.col("found").is_in(test["dialect"].unique().to_list())).mean(),
        "not Akan": (~pl.col("found").str.contains("^(tw|fat)")).mean(),
    }
    groups = {tag: test.filter(dialect=tag) for tag in test["dialect"].unique(maintain_order=True)}
    for name, rows in (groups | {"both Twi": test.filter(pl.col("dialect") != "fat")}).items():
        print(
            f"{name:12}",
            "  ".join(f"{key} {value:.2%}" for key, value in rows.select(**shares).row(0, named=True).items()),
        )
    limits = {reason.name: reason.limit for reason in Dialect.reasons}
    rows = test.select(truth="dialect", source="text", reason=None, _reviewed_dialect=pl.lit(None, pl.String))
    for asked in groups:
        against = rows.with_columns(**Dialect(limits).measure(Batch(rows, LanguagePair.of(asked))))["_against_dialect"]
        is_rejected = against.fill_null(0) >= limits["wrong_dialect"]
        rejected = rows.select("truth", is_rejected).group_by("truth", maintain_order=True).mean()
        print(f"asking for {asked} rejects", ", ".join(f"{share:.1%} of {tag}" for tag, share in rejected.iter_rows()))


def verification(data: Path, model: Path | None) -> None:
    """What the language check alone rejects, of good rows and of rows in a wrong language."""
    for name, source, target, rows in corpora(data):
        pair = LanguagePair.of(source, target)
        texts = {side: repair(rows[side].fill_null(""), pack)["text"] for side, pack in pair.packs.items()}
        rows = rows.with_columns(**texts, reason=pl.lit(None, pl.String))
        found = rows.with_columns(**IdentifyLanguages(model, skip=()).measure(Batch(rows, pair)))
        is_foreign = found["source_language"].is_not_null() | found["target_language"].is_not_null()
        rejected = is_foreign & ~found["_reads_swapped"]
        figures = {label: rejected.filter(rows["label"].str.starts_with(label)) for label in ("good", "noise:wrong")}
        print(
            f"{name:20}",
            "  ".join(
                f"{label} {own.sum()}/{len(own)} ({own.mean():.2%})" for label, own in figures.items() if len(own)
            ),
        )


def corpora(data: Path) -> Iterator[tuple[str, str, str, pl.DataFrame]]:
    for folder in ("noisy", "clean", "judged"):
        for path in sorted((data / folder).glob("*.tsv.gz")):
            name = path.name.removesuffix(".tsv.gz")
            source, target = name.split(".")[1].split("-")
            yield name, source, target, read_pairs(path)
    real = data / "real"
    ghananlp = pl.read_csv(real / "ghananlp/verified_data.csv")
    europarl = read_lines(real / "europarl.fr-en.tsv.gz").str.split("\t")
    for name, source, target, sides in (
        ("ghananlp", "en", "tw", ghananlp.get_columns()),
        ("bayelemabaga", "fr", "bm", [read_lines(real / f"bayelemabaga/train.{end}") for end in ("fr", "bam")]),
        ("amharic-news", "en", "am", [read_lines(real / f"amharic-news/{end}.txt") for end in ("english", "amharic")]),
        ("europarl", "fr", "en", [europarl.list.get(0), europarl.list.get(1)]),
    ):
        yield name, source, target, pl.select(source=sides[0], target=sides[1], label=pl.lit("good"))


def read_pairs(path: Path) -> pl.DataFrame:
    sides = read_lines(path).str.splitn("\t", 2).struct.rename_fields(["source", "target"]).struct.unnest()
    return sides.with_columns(pl.read_parquet(str(path).removesuffix(".tsv.gz") + ".key.parquet")["label"])


def read_lines(path: Path) -> pl.Series:
    return pl.read_lines(path).to_series()


def main() -> None:
    measures = {measure.__name__: measure for measure in (languages, held_out, dialects, verification)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--lid-model", type=Path)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.data, arguments.lid_model)


if __name__ == "__main__":
    main()
