"""How soon the next pair appears, in a real browser, on a ledger of a million rows.

    python benchmarks/review.py DATA [--rows N]

The ledger is Europarl's, repeated with a number added to each copy, and with random adequacy scores.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import Page, sync_playwright

from corpustools import clean, scan_ledger

# From the click to the frame that shows the next pair, by the page's own clock.
_TIME_CLICK = """async (id) => {
    const before = document.getElementById("source"), start = performance.now();
    document.getElementById(id).click();
    do await new Promise(requestAnimationFrame); while (document.getElementById("source") === before);
    return performance.now() - start;
}"""


def build(data: Path, out: Path, rows: int) -> None:
    clean(data / "real" / "europarl.fr-en.tsv.gz", out, src="fr", tgt="en", adequacy="off")
    ledger, folder = scan_ledger(out).collect(), out / "audit" / "ledger"
    shutil.rmtree(folder)
    folder.mkdir()
    random = np.random.default_rng(0)
    for copy, start in enumerate(range(0, rows, ledger.height)):
        part = ledger.head(rows - start)
        part.with_columns(
            pl.col("id") + start,
            pl.col("source", "target", "source_original", "target_original") + f" {copy}",
            adequacy=pl.Series(random.beta(5, 0.3, part.height), dtype=pl.Float32),
        ).write_parquet(folder / f"part-{copy:05}.parquet")


def report(page: Page, label: str, count: int, *, correct: bool = False) -> None:
    times = []
    for number in range(count):
        if correct:
            page.fill("#target", f"This is correction number {number}.")
        times.append(page.evaluate(_TIME_CLICK, "score-5" if correct else "score-9"))
    median, slow, worst = np.percentile(times, [50, 95, 100])
    print(f"{label:<24} median {median:4.0f} ms   95th percentile {slow:4.0f} ms   worst {worst:4.0f} ms   of {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=1_000_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        out = Path(folder, "out")
        build(arguments.data, out, arguments.rows)
        start = time.perf_counter()
        command = [sys.executable, "-m", "corpustools", "review", str(out), "--port", "0", "--invite", "benchmark"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                link = server.stdout.readline().split()[-1]
                print(f"{arguments.rows:,} rows: the server is ready after {time.perf_counter() - start:.1f} s")
                page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
                page.goto(link)
                page.wait_for_selector("#source")
                report(page, "after a score", 200)
                report(page, "after a correction", 50, correct=True)
                page.evaluate(_TIME_CLICK, "queue-sample")
                report(page, "in the random sample", 200)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
