"""How well habits are undone: in three real inputs, and where made-up ones are added to clean translations.

python benchmarks/habits.py DATA
"""

import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

import polars as pl
import regex
from invented_habits import FIRST_LOT, SECOND_LOT, Invented

import corpustools
from corpustools.core.ledger import KEPT, SIDES, scan_ledger
from corpustools.io.readers import read
from corpustools.io.readers.read_options import ReadOptions
from corpustools.languages.pair import LanguagePair
from corpustools.stages.habits import Habits
from corpustools.stages.stage import Batch
from corpustools.text.rows import as_records, repair_sides

_CSV = r'""|^"[^"]*"$'
REAL = {
    ("mafand-json/fr-fon", "fr", "fon"): {"target": rf"^\W*\d+ ?- ?\D|‚|{_CSV}"},
    ("verses", "en", "am"): dict.fromkeys(SIDES, rf"^\W*\d|[+*]|_sentence|{_CSV}"),
    ("jw300", "en", "gaa"): dict.fromkeys(SIDES, r" [,.:;?!)\]”’]|[(\[“‘] |\w - \w"),
}
# The rows of a file, the share of them that get the habit, and whether the file has both sides.
CONDITIONS = {
    "all": (500, 1, True),
    "20%": (500, 0.2, True),
    "5%": (500, 0.05, True),
    "30 rows": (30, 1, True),
    "one side": (500, 1, False),
}
ALLOWED = 0.02


def measure_real(data: Path) -> None:
    for (name, src, tgt), signs in REAL.items():
        faults = []
        for skip in (["habits"], []):
            with tempfile.TemporaryDirectory() as out:
                corpustools.clean(data / "real" / name, out, src=src, tgt=tgt, adequacy="off", skip=skip)
                kept = scan_ledger(out).filter(KEPT).collect()
            faults.append(
                kept.select(pl.any_horizontal(pl.col(it).str.contains(signs[it]) for it in signs).mean()).item()
            )
        print(f"{name}: faults in {faults[1]:.2%} of {kept.height:,} kept rows; {faults[0]:.1%} with --skip habits")


def repaired(path: Path, src: str, tgt: str) -> tuple[pl.DataFrame, LanguagePair]:
    pair = LanguagePair.of(src, tgt, None)
    rows = repair_sides(as_records(pl.concat(read([path], ReadOptions(src=src, tgt=tgt)))), pair, ())
    return rows.with_columns(id=pl.int_range(pl.len()), _rank=pl.int_range(pl.len())), pair


def without_habits(rows: pl.DataFrame, pair: LanguagePair) -> pl.DataFrame:
    batch = Batch(rows, pair)
    return rows.with_columns(**Habits(()).fit(batch).measure(batch))


def try_habit(habit: Invented, clean: pl.DataFrame, pair: LanguagePair, condition: str) -> tuple[float, int]:
    """The share of all rows that still have the fault, and how many texts without the habit were changed."""
    size, share, is_paired = CONDITIONS[condition]
    clean, sides, chance = clean.head(size), habit.sides, random.Random(0)
    if not is_paired:
        clean = clean.with_columns(source=sides[-1], target=pl.lit(None, pl.String))
        pair, sides = LanguagePair(pair.packs[sides[-1]], None), ("source",)
    chosen = [chance.random() < share for _ in range(clean.height)]
    damaged = clean.with_columns(
        pl.Series(side, [habit.damage(text, n, chance) if chosen[n] else text for n, text in enumerate(clean[side])])
        for side in sides
    )
    mended, faulty, changed = without_habits(damaged, pair), set(), 0
    for side in pair.packs:
        for row, (good, bad, text) in enumerate(zip(clean[side], damaged[side], mended[side], strict=True)):
            if good == bad:
                changed += text != good
            elif text != good and (not habit.sign or regex.search(habit.sign, text)):
                faulty.add(row)
    return len(faulty) / clean.height, changed


def measure_invented(
    title: str, lot: dict[str, Invented], corpora: dict[str, tuple[pl.DataFrame, LanguagePair]]
) -> None:
    for condition in CONDITIONS:
        totals: Counter[str] = Counter()
        for name, habit in lot.items():
            results = {code: try_habit(habit, *corpus, condition) for code, corpus in corpora.items()}
            failed = [f"{code} {left:.0%}" for code, (left, _) in results.items() if left >= ALLOWED]
            changed = sum(count for _, count in results.values())
            totals.update(files=len(results), failed=len(failed), changed=changed)
            if failed or changed:
                print(f"  {name}: left in {', '.join(failed) or 'none'}; {changed} other texts changed")
        passed = f"{totals['files'] - totals['failed']} of {totals['files']} files are under {ALLOWED:.0%}"
        print(f"{title}, {condition}: {passed}; {totals['changed']} other texts changed", flush=True)


def main(data: Path) -> None:
    measure_real(data)
    corpora = {}
    for path in sorted(data.glob("clean/*.tsv.gz")):
        code = path.name.split(".")[1].removeprefix("en-")
        corpora[code] = repaired(path, "en", code)
    for path, src, tgt in [
        *((data / f"clean/ntrex.en-{code}.tsv.gz", "en", code) for code in corpora),
        (data / "real/europarl.fr-en.tsv.gz", "fr", "en"),
    ]:
        summary = corpustools.audit(path, src=src, tgt=tgt, adequacy="off")
        print(f"{path.name}: {len(summary['habits'])} habits found, {summary['repaired']:,} rows repaired")
    measure_invented("First lot", FIRST_LOT, corpora)
    measure_invented("Second lot", SECOND_LOT, corpora)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
