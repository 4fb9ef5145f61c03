"""How well `clean` tells good pairs from noise: on labelled sets, on a shifted corpus, and by size and noise."""

import argparse
import json
import math
import random
import tempfile
from pathlib import Path

import polars as pl

from corpustools.api import clean
from corpustools.core.ledger import KEPT, scan_ledger

_SHIFTED_LINES = pl.col("line").is_between(8400, 12700)
_TRIAL_LANGUAGES = {"ee": "ewe_Latn", "zu": "zul_Latn", "th": "tha_Thai"}


def run(inputs: object, out: Path, **options: str) -> tuple[pl.DataFrame, dict]:
    clean(inputs, out, **options)
    return scan_ledger(out).collect(), json.loads((out / "audit/summary.json").read_text("utf-8"))["adequacy"]


def figures(ledger: pl.DataFrame, labels: pl.Series) -> str:
    """% of good pairs kept / % of noise removed / Matthews correlation."""
    kept = ledger["reason"].is_null()
    good, noise = (kept.filter(labels.str.starts_with(label)) for label in ("good", "noise"))
    if noise.is_empty():
        return f"{good.mean():.1%}"
    tp, fn, fp, tn = good.sum(), (~good).sum(), noise.sum(), (~noise).sum()
    mcc = (tp * tn - fp * fn) / (math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) or 1)
    return f"{good.mean():.1%} / {1 - noise.mean():.1%} / {mcc:.3f}"


def labelled_sets(data: Path, scratch: Path) -> None:
    print("| Set | `auto` | Embedded | `lexical` |\n| --- | --- | --- | --- |")
    for path in (path for folder in ("noisy", "judged", "clean") for path in sorted(data.glob(f"{folder}/*.tsv.gz"))):
        name = path.name.removesuffix(".tsv.gz")
        src, tgt = name.split(".")[1].split("-")
        labels = pl.read_parquet(path.with_name(f"{name}.key.parquet"))["label"]
        auto, findings = run(path, scratch / name, src=src, tgt=tgt)
        lexical, _ = run(path, scratch / name, src=src, tgt=tgt, adequacy="lexical")
        cells = figures(auto, labels), f"{findings['embedded']:,} of {auto.height:,}", figures(lexical, labels)
        print(f"| {path.parent.name}/{name} | {' | '.join(cells)} |", flush=True)


def shifted_corpus(data: Path, scratch: Path) -> None:
    files = [data / "real/amharic-news" / name for name in ("english.txt", "amharic.txt")]
    ledger, findings = run(files, scratch / "amharic-news", src="en", tgt="am")
    is_repeat = pl.col("duplicate_of").is_not_null()
    inside, outside = (
        ledger.filter(rows).select((~KEPT).mean()).item() for rows in (_SHIFTED_LINES, ~_SHIFTED_LINES & ~is_repeat)
    )
    print(f"amharic-news: rejected {inside:.1%} of the shifted lines, and {outside:.1%} of the rest, repeats aside")
    for shift in findings["shifts"]:
        print(f"  lines {shift['first_line']}-{shift['last_line']}, offsets {shift['offsets']}")


def spoil(pairs: list[tuple[str, str]], share: float) -> pl.DataFrame:
    """Four kinds of noise in equal parts. A cut keeps its full stop, so that punctuation does not give it away."""
    coin, rows = random.Random(0), []
    for (source, target), (_, following) in zip(pairs, pairs[1:] + pairs[:1], strict=True):
        other, half = coin.choice(pairs)[1], target[: len(target) * 11 // 20] + target[-1]
        noise = coin.choice([other, following, half, f"{target} {other}"])
        rows.append((source, noise, "noise") if coin.random() < share else (source, target, "good"))
    return pl.DataFrame(rows, schema=["source", "target", "label"], orient="row")


def trials(data: Path, scratch: Path) -> None:
    flores = pl.read_parquet(data / "langid/train.parquet").filter(collection="flores")
    print("| FLORES, `lexical` | Clean | 20% noise | 60% noise |\n| --- | --- | --- | --- |")
    for code, label in _TRIAL_LANGUAGES.items():
        pairs = list(zip(*(flores.filter(label=own)["text"] for own in ("eng_Latn", label)), strict=True))
        for count in (60, 300, 2000):
            cells = []
            for share in (0, 0.2, 0.6):
                rows = spoil(pairs[:count], share)
                ledger, _ = run(rows.drop("label"), scratch / code, src="en", tgt=code, adequacy="lexical")
                cells.append(figures(ledger, rows["label"]))
            print(f"| en-{code}, {count:,} pairs | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parts = {"sets": labelled_sets, "shift": shifted_corpus, "trials": trials}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds noisy/, judged/, clean/, real/ and langid/")
    parser.add_argument("--only", choices=parts)
    parser.add_argument(
        "--keep", type=Path, help="a folder to keep the runs in, so that a second one reuses the cosines"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in [arguments.only] if arguments.only else parts:
            parts[name](arguments.data, arguments.keep or Path(scratch))
            print()


if __name__ == "__main__":
    main()
