"""Measure the repairs, the lost-letters check and normalization.

python benchmarks/repairs.py DATA
"""

import argparse
import gzip
from collections import Counter
from pathlib import Path

import polars as pl

from corpustools.languages.packs import Pack, load_pack
from corpustools.languages.tags import parse_language
from corpustools.stages.checks.lost_letters import lost_letters
from corpustools.text.normalize import normalize
from corpustools.text.normalize.homophones import count_letters, table_for
from corpustools.text.repair import repair

# An original with such faults of its own is no answer to compare with.
OWN_FAULTS = r"[፡ɑεԑԐɜƸℇᴐↄↃͻϽכ\p{Cc}\p{Cf}\p{Extended_Pictographic}]|: ?:|&#?\w+;|<[/\w]|Ã|â€"


def pack_of(code: str) -> Pack:
    return load_pack(parse_language(code))


def repaired(texts: pl.Series, code: str) -> pl.Series:
    return repair(texts, pack_of(code))["text"]


def targets_of(corpus: Path) -> tuple[pl.Series, str]:
    """The target side of NAME.SRC-TGT.tsv.gz, and its language."""
    lines = gzip.decompress(corpus.read_bytes()).decode().removesuffix("\n").split("\n")
    return pl.Series([line.split("\t")[1] for line in lines]), corpus.name.split(".")[1].split("-")[1]


def damaged_rows(corpus: Path) -> str:
    key = pl.read_parquet(str(corpus).replace(".tsv.gz", ".key.parquet")).sort("line")
    rows = key.with_columns(got=repaired(*targets_of(corpus))).filter(
        ~pl.col("undamaged_target").str.contains(OWN_FAULTS)
    )
    got, wanted = (rows[name].str.replace_all(r"\s+", " ") for name in ("got", "undamaged_target"))
    return f"{(got == wanted).sum()} of {rows.height} damaged rows restored"


def clean_rows(corpus: Path) -> str:
    texts, code = targets_of(corpus)
    names = repair(texts, pack_of(code))["repairs"].to_list()
    return f"of {len(texts)} rows, changed by {dict(Counter(name for row in names for name in row))}"


def twi_typed_otherwise(twi: pl.Series) -> str:
    twi = twi.filter(twi.str.contains("[ɛɔƐƆ]"))
    typed = twi.str.replace_many(list("ɛƐɔƆ"), list("33))"))
    restored = repaired(typed, "tw").str.to_lowercase() == twi.str.to_lowercase()
    saved = pl.DataFrame({"intact": twi, "lost": twi.str.replace_all("[ɛɔƐƆ]", "?")})
    flagged = saved.select(lost_letters(name, pack_of("tw")).mean().alias(name) for name in saved.columns).row(0)
    return (
        f"3 and ) restored in {restored.mean():.1%} of {len(twi)} rows; "
        f"? flagged in {flagged[1]:.1%}, and in {round(flagged[0] * len(twi))} intact rows"
    )


def vocabulary(amharic: pl.Series) -> str:
    pack = pack_of("am")
    normalized = normalize(amharic, pack, table_for(pack, "counted", (), count_letters(amharic, pack)))
    before, after = (texts.str.extract_all(r"\w+").explode().n_unique() for texts in (amharic, normalized))
    return f"{before} distinct words, {after} once normalized"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with noisy/, clean/ and real/")
    data = parser.parse_args().data
    for folder, measure in (("noisy", damaged_rows), ("clean", clean_rows)):
        for corpus in sorted((data / folder).glob("*.tsv.gz")):
            print(f"{folder}/{corpus.name}: {measure(corpus)}")
    twi = pl.read_csv(data / "real/ghananlp/verified_data.csv", infer_schema=False)[:, -1].drop_nulls()
    print(f"real/ghananlp: {twi_typed_otherwise(repaired(twi, 'tw'))}")
    amharic = pl.Series((data / "real/amharic-news/amharic.txt").read_text("utf-8").split("\n"))
    print(f"real/amharic-news: {vocabulary(repaired(amharic, 'am'))}")


if __name__ == "__main__":
    main()
