"""How much of each saved news page's text reaches the ledger: F1 on 4-word shingles, averaged over pages.

python benchmarks/articles.py DATA, where DATA/articles holds the pages and truth.json of Scrapinghub's benchmark.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import polars as pl

import corpustools
from corpustools.core.ledger import KEPT, scan_ledger


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(len(words) - 3))


def score(rows: pl.DataFrame, truth: dict[str, str]) -> str:
    pages = rows.group_by(pl.col("origin").str.extract(r"^([^.]+)")).agg(pl.col("source").str.join(" "))
    found = dict(pages.rows())
    pairs = [(shingles(found.get(page, "")), shingles(text)) for page, text in truth.items()]
    precision = mean((got & wanted).total() / got.total() for got, wanted in pairs if got)
    recall = mean((got & wanted).total() / wanted.total() for got, wanted in pairs if wanted)
    return f"precision {precision:.3f}, recall {recall:.3f}, F1 {2 * precision * recall / (precision + recall):.3f}"


def main(data: Path) -> None:
    truth = json.loads((data / "articles" / "truth.json").read_bytes())
    with TemporaryDirectory() as out:
        corpustools.clean(sorted((data / "articles").glob("*.html.gz")), out, src="en")
        ledger = scan_ledger(out).collect()
    print(f"{len(truth)} pages, {ledger.height} sentences")
    print("all rows: ", score(ledger, truth))
    print("kept rows:", score(ledger.filter(KEPT), truth))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
