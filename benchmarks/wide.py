"""Every reader and command, and the Python API, on inputs of many shapes. Made from the data folder's corpora."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl
from timing import CORPUSTOOLS, FR_EN, measure, read_europarl, show, time_clean, write_tsv

_ROWS = 100_000


def pairs_of(path: Path) -> pl.DataFrame:
    """A small corpus, repeated with a number before each copy until it is large."""
    rows = pl.read_csv(path, separator="\t", quote_char=None, has_header=False, infer_schema=False)
    copies = (rows.select(pl.all().str.replace("^", f"{copy}. ")) for copy in range(_ROWS // rows.height + 1))
    return pl.concat(copies).head(_ROWS)


def shapes(data: Path, europarl: pl.DataFrame) -> Iterator[tuple[str, list[str], pl.DataFrame]]:
    text = pl.all()
    yield "Europarl", FR_EN, europarl
    for name, file in [
        ("Ethiopic", "clean/ntrex.en-am"),
        ("Chinese", "clean/ntrex.en-zh"),
        ("noisy Twi", "noisy/news.en-tw"),
    ]:
        yield name, ["--src", "en", "--tgt", file[-2:]], pairs_of(data / f"{file}.tsv.gz")
    yield "short lines", FR_EN, europarl.select(text.str.split(" ").list.head(4).list.join(" "))
    for name, size in [("paragraphs", 12), ("very long lines", 2000)]:
        joined = europarl.group_by(group=pl.int_range(pl.len()) // size, maintain_order=True).agg(text.str.join(" "))
        yield name, FR_EN, joined.drop("group")
    yield (
        "all mojibake",
        FR_EN,
        europarl.select(text.map_elements(lambda line: f"« {line} »".encode().decode("latin-1"), pl.String)),
    )
    yield "all tags", FR_EN, europarl.select(text.str.replace_all(r"(\w{7,})", '<b class="x">$1</b>'))
    yield "90% duplicates", FR_EN, pl.concat([europarl.head(_ROWS // 10)] * 10)


def time_shapes(data: Path, europarl: pl.DataFrame, scratch: Path) -> None:
    for name, languages, rows in shapes(data, europarl):
        write_tsv(rows, file := scratch / "shape.tsv")
        for mode in ("off", "lexical"):
            cost = time_clean([file, *languages, "--adequacy", mode], scratch)
            show(f"{name}, {mode}", cost, f"{rows.height:,} pairs, {file.stat().st_size / 1e6:.0f} MB")
    (scratch / "many").mkdir()
    for number, rows in enumerate(europarl.iter_slices(10)):
        write_tsv(rows, scratch / "many" / f"{number}.tsv")
    show("10,000 small files, off", time_clean([scratch / "many", *FR_EN, "--adequacy", "off"], scratch))


def time_commands(europarl: pl.DataFrame, scratch: Path) -> None:
    pairs, french, dataset = scratch / "pairs.tsv", scratch / "text.fr", scratch / "dataset"
    write_tsv(europarl, pairs)
    write_tsv(europarl[:, [0]], french)
    for size in (100, 2000):
        for column, code in enumerate(["fr", "en"]):
            write_tsv(europarl[:size, [column]], scratch / f"{size}.{code}")
    lexical, off = [*FR_EN, "--adequacy", "lexical"], [*FR_EN, "--adequacy", "off"]
    commands = {
        "clean": [pairs, *off, "-o", dataset],
        "clean -o -": [pairs, *off, "-o", "-"],
        "audit --sample 5000": [pairs, *lexical, "--sample", 5000],
        "score": [pairs, *lexical],
        "explain": [dataset, "--line", 50_000],
        "identify": [french],
        "normalize": [french, "--lang", "fr"],
        "publish --dry-run": [dataset, "name/dataset", "--dry-run"],
        "align (100 sentences)": [scratch / "100.fr", scratch / "100.en", *lexical, "--split", "lines"],
        "align (2,000 sentences)": [scratch / "2000.fr", scratch / "2000.en", *lexical, "--split", "lines"],
        "evaluate (2,000 sentences)": [scratch / "2000.fr", scratch / "2000.fr", "--lang", "fr"],
    }
    for name, arguments in commands.items():
        show(name, measure([*CORPUSTOOLS, name.split()[0], *arguments]))
    for form in ("moses", "tsv", "jsonl", "tmx", "xlsx"):
        show(f"export {form}", measure([*CORPUSTOOLS, "export", dataset, "-o", scratch / form, "--format", form]))
        show(f"clean from {form}", time_clean([scratch / form, *off], scratch))
    show("clean from an earlier OUT", time_clean([dataset, *off], scratch))
    frame = f"polars.read_parquet('{dataset}/data/default')"
    call = f"corpustools.clean({frame}, '{scratch}/api', src='fr', tgt='en', adequacy='off')"
    show("clean a frame from Python", measure([sys.executable, "-c", f"import corpustools, polars; {call}"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    europarl = read_europarl(data)[:_ROWS, :2]
    with tempfile.TemporaryDirectory() as folder:
        time_shapes(data, europarl, Path(folder))
        time_commands(europarl, Path(folder))


if __name__ == "__main__":
    main()
