"""Time and memory at multiples of Europarl, as one gzip file, and the cost of resuming after a kill."""

import argparse
import gzip
import shutil
import tempfile
from pathlib import Path

import polars as pl
from timing import CORPUSTOOLS, FR_EN, measure, read_europarl, show, time_clean, write_tsv


def write_multiple(rows: pl.DataFrame, times: int, path: Path) -> None:
    """Each copy's sentences start with its number, so that no copy repeats another."""
    with gzip.open(path, "wb", compresslevel=1) as stream:
        for copy in range(times):
            write_tsv(rows.with_columns(pl.nth(0, 1).str.replace("^", f"{copy}. ")), stream)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10, 100])
    parser.add_argument("--adequacy", default="lexical")
    arguments = parser.parse_args()
    rows = read_europarl(arguments.data)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        given = [scratch / "many.tsv.gz", *FR_EN, "--adequacy", arguments.adequacy]
        for times in arguments.times:
            write_multiple(rows, times, given[0])
            whole = time_clean(given, scratch)
            show(f"{times * rows.height:,} pairs", whole, f"{times * rows.height / whole.seconds:,.0f} pairs/s")
            if times == 10:
                shutil.rmtree(scratch / "out")
                command = [*CORPUSTOOLS, "clean", *given, "-o", scratch / "out"]
                measure(command, kill_after=0.7 * whole.seconds)
                rest = measure(command)
                show("  again, after a kill at 70%", rest, f"{rest.seconds / whole.seconds:.0%} of a whole run")


if __name__ == "__main__":
    main()
