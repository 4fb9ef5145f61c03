"""One run of many pairs beside a run for each pair, and the sentences that leak between the pairs' splits.

The input is one wide table of NTREX. `--times` makes it longer, with rows that join two of its sentences.
"""

import argparse
import tempfile
from pathlib import Path

import polars as pl
from timing import Cost, show, time_clean

TARGETS = "amh hau ibo yor swa zul xho wol orm som tir kin ewe nya ssw tsn mlg afr fra hin".split()  # noqa: SIM905


def wide_table(data: Path, targets: list[str], times: int) -> pl.DataFrame:
    ntrex = pl.scan_parquet(data / "langid/train.parquet").filter(collection="ntrex").collect()
    table = pl.DataFrame({label: ntrex.filter(label=label)["text"] for label in ("eng", *targets)})
    if times == 1:
        return table
    return pl.concat(
        table.select(pl.col(name) + " " + pl.col(name).shift(by) for name in table.columns).drop_nulls()
        for by in range(1, times + 1)
    )


def count_leaks(out: Path) -> int:
    """English sentences that stand in more than one split, over all pairs."""
    files = out.glob("pairs/*/data/default/*.parquet")
    rows = pl.concat(
        pl.read_parquet(file).select(pl.col("translation").struct["en"], split=pl.lit(file.name.partition("-")[0]))
        for file in files
    )
    return rows.unique().filter(pl.col("en").is_duplicated())["en"].n_unique()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pairs", type=int, default=20, choices=range(2, len(TARGETS) + 1))
    parser.add_argument("--times", type=int, default=1)
    parser.add_argument("--adequacy", default="lexical")
    arguments = parser.parse_args()
    targets, options = TARGETS[: arguments.pairs], ["--src", "en", "--adequacy", arguments.adequacy]
    table = wide_table(arguments.data, targets, arguments.times)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        table.write_csv(scratch / "wide.csv")
        singles = [time_clean([scratch / "wide.csv", *options, "--tgt", target], scratch) for target in targets]
        apart = Cost(sum(it.seconds for it in singles), max(it.peak_mib for it in singles))
        show(f"{len(targets)} runs of {table.height:,} rows", apart, "the sum of times, the largest peak")
        together = time_clean([scratch / "wide.csv", *options, "--tgt", ",".join(targets)], scratch)
        show(f"one run of {len(targets)} pairs", together, f"{count_leaks(scratch / 'out')} sentences in two splits")


if __name__ == "__main__":
    main()
