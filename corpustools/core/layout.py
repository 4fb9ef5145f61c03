"""The files that a run writes in OUT. Any other file there is the maintainer's own."""

from fnmatch import fnmatchcase
from pathlib import Path

from corpustools.core.ledger import SPLITS
from corpustools.core.pairs import PAIRS

VARIANTS = ("default", "normalized")
CARD, HOMOPHONES = "README.md", "normalization/homophones.json"
SUMMARY, REPORT, FORMER_ROWS = "audit/summary.json", "audit/report.html", "audit/former_rows.parquet"
VERSIONS, FORMER_IDS = "versions.json", "audit/former_ids.parquet"
RECIPE = "audit/recipe.toml"  # it has local paths, so it is not published
ANY_PART = "[0-9]" * 5  # a shard's number


def ledger_file(part: str = ANY_PART) -> str:
    return f"audit/ledger/part-{part}.parquet"


def data_file(variant: str, split: str, part: str = ANY_PART) -> str:
    return f"data/{variant}/{split}-{part}.parquet"


def _of_any_pair(*patterns: str) -> tuple[str, ...]:
    return (*patterns, *(f"{PAIRS}/*/{pattern}" for pattern in patterns))


# As glob patterns.
_DATA = [data_file(variant, split) for variant in VARIANTS for split in SPLITS]
PUBLISHED = (CARD, *_of_any_pair(*_DATA, HOMOPHONES, VERSIONS))
GENERATED = (*PUBLISHED, RECIPE, *_of_any_pair(SUMMARY, REPORT, FORMER_ROWS, FORMER_IDS, ledger_file()))


def is_generated(name: str, patterns: tuple[str, ...] = GENERATED) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def data_files(out: Path, variant: str = "default", splits: tuple[str, ...] = SPLITS) -> list[Path]:
    return [path for split in splits for path in sorted(out.glob(data_file(variant, split)))]
