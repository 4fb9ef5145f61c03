"""How well `clean` tells good pairs from noise: on labelled sets, on a shifted corpus, and by size and noise."""

import argparse
import gzip
import json
import math
import random
import tempfile
from itertools import product
from pathlib import Path
from statistics import mean

import polars as pl

from corpustools.api import clean
from corpustools.core.ledger import KEPT, scan_ledger

_SHIFTED_LINES = pl.col("line").is_between(8400, 12700)
_FOLDERS = ("judged", "mined", "subtle", "small", "noisy", "clean")
_HELD_OUT = (
    "tha_Thai khm_Khmr mya_Mymr jpn_Jpan kor_Hang hye_Armn kat_Geor ell_Grek heb_Hebr urd_Arab "
    "tam_Taml ben_Beng sin_Sinh kaz_Cyrl fin_Latn tir_Ethi ibo_Latn som_Latn lug_Latn wol_Latn"
)
_SMALL_RUNS = (0, 300), (400, 100), (900, 50)  # the first row, and how many
_TRIAL_LANGUAGES = {"ee": "ewe_Latn", "zu": "zul_Latn", "th": "tha_Thai"}


def run(inputs: object, out: Path, **options: object) -> tuple[pl.DataFrame, dict]:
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


def calibration_error(scored: pl.DataFrame) -> float:
    """The expected calibration error: the mean gap between adequacy and the share of good pairs, in ten bins."""
    gap = (pl.col("adequacy") - pl.col("label").str.starts_with("good")).sum().abs()
    return (
        scored.group_by((pl.col("adequacy") * 10).floor().clip(0, 9).alias("bin")).agg(gap=gap)["gap"].sum()
        / scored.height
    )


def labelled_sets(data: Path, scratch: Path) -> None:
    print("| Set | `auto` | Embedded | `lexical` |\n| --- | --- | --- | --- |")
    scored = []
    for path in (path for folder in _FOLDERS for path in sorted(data.glob(f"{folder}/*.tsv.gz"))):
        name = path.name.removesuffix(".tsv.gz")
        src, tgt = name.split(".")[1].split("-")
        labels, out = pl.read_parquet(path.with_name(f"{name}.key.parquet"))["label"], scratch / path.parent.name / name
        auto, findings = run(path, out, src=src, tgt=tgt)
        lexical = run(path, out, src=src, tgt=tgt, adequacy="lexical")[0] if findings["embedded"] else auto
        cells = figures(auto, labels), f"{findings['embedded']:,} of {auto.height:,}", figures(lexical, labels)
        print(f"| {path.parent.name}/{name} | {' | '.join(cells)} |", flush=True)
        is_judged = (labels != "unscored") & (labels != "noise:duplicate")  # a duplicate has its first copy's score
        scored.append(auto.select("adequacy", label=labels).filter(is_judged).drop_nulls())
    print(f"\nExpected calibration error, pooled: {calibration_error(pl.concat(scored)):.3f}")


def crawl_beside_europarl(data: Path, scratch: Path) -> None:
    crawl, europarl = data / "judged/paracrawl.en-fr.tsv.gz", scratch / "europarl.tsv"
    with gzip.open(data / "real/europarl.fr-en.tsv.gz", "rt", encoding="utf-8", newline="\n") as lines:
        europarl.write_text("".join("\t".join(line.split("\t")[1::-1]) + "\n" for line in lines), "utf-8")
    ledger, findings = run([crawl, europarl], scratch / "beside", src="en", tgt="fr")
    labels = pl.read_parquet(data / "judged/paracrawl.en-fr.key.parquet")["label"]
    lost = (ledger["adequacy"][len(labels) :] < 0.5).mean()
    print(f"Beside Europarl: {figures(ledger.head(len(labels)), labels)}, with {findings['embedded']:,} embedded")
    print(f"Of Europarl's scored pairs, {lost:.1%} are inadequate")


def flores_pairs(data: Path, label: str) -> pl.DataFrame:
    """FLORES-200 from English into one language."""
    flores = pl.scan_parquet(data / "langid/train.parquet").filter(collection="flores")
    sides = {"source": "eng_Latn", "target": label}
    return pl.DataFrame({side: flores.filter(label=own).collect()["text"] for side, own in sides.items()})


def held_out_languages(data: Path, scratch: Path) -> None:
    """FLORES-200 in the languages that no network has seen. The word tables have seen it, so they are off."""
    for label in _HELD_OUT.split():
        pairs = flores_pairs(data, label).tail(1012)
        ledger, _ = run(pairs, scratch / label, src="en", tgt=label, no_word_tables=True)
        print(f"{label}: {ledger['reason'].is_null().mean():.1%} kept", flush=True)


def small_clean_corpora(data: Path, scratch: Path) -> None:
    """Where little can be learned, weak evidence must not add up to a large share of some fault."""
    kept = {}
    for label, (start, count) in product(_HELD_OUT.split(), _SMALL_RUNS):
        pairs = flores_pairs(data, label).slice(start, count)
        ledger, _ = run(
            pairs, scratch / f"{label}-{start}", src="en", tgt=label, adequacy="lexical", no_word_tables=True
        )
        kept[label, start] = ledger["reason"].is_null().mean()
    worst = min(kept, key=kept.get)
    print(f"{len(kept)} small clean corpora: {mean(kept.values()):.1%} kept, and at worst {kept[worst]:.1%} {worst}")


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
    print("| FLORES, `lexical`, no word tables | Clean | 20% noise | 60% noise |\n| --- | --- | --- | --- |")
    for code, label in _TRIAL_LANGUAGES.items():
        pairs = flores_pairs(data, label).rows()
        for count in (60, 300, 2000):
            cells = []
            for share in (0, 0.2, 0.6):
                rows = spoil(pairs[:count], share)
                ledger, _ = run(
                    rows.drop("label"), scratch / code, src="en", tgt=code, adequacy="lexical", no_word_tables=True
                )
                cells.append(figures(ledger, rows["label"]))
            print(f"| en-{code}, {count:,} pairs | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parts = {
        "sets": labelled_sets,
        "beside": crawl_beside_europarl,
        "languages": held_out_languages,
        "small": small_clean_corpora,
        "shift": shifted_corpus,
        "trials": trials,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the labelled sets, real/ and langid/")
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
