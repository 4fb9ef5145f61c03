"""summary.json: the ledger's counts and the facts of the run. docs/report.md describes each key."""

import json
from pathlib import Path
from typing import Any, NotRequired, TypedDict, cast

from typing_extensions import TypeIs

from corpustools.core.errors import InputError
from corpustools.core.layout import SUMMARY
from corpustools.core.ledger import FORMAT_VERSION
from corpustools.core.pairs import PAIRS, pair_folder, pair_folders, pair_name

Counts = dict[str, int]  # largest first
CHANGE_KINDS = ("added", "removed", "changed", "moved")
Changes = dict[str, Counts]  # for each kind that there is, the rows by cause


class Shift(TypedDict):
    """A stretch in which the source on line i belongs with the target on line i + `offset`."""

    origin: str
    first_line: int
    last_line: int
    first_id: int
    last_id: int
    offset: int
    offsets: list[int]  # the commonest first


class AdequacySummary(TypedDict):
    mode: str
    cutoff: float | None
    noise_share: float | None
    embedded: int
    encoder_weight: float
    unscored: int
    notes: list[str]
    shifts: list[Shift]
    realigned: NotRequired[list[Shift]]


class Leak(TypedDict):
    splits: list[str]
    rows: int


class InputSummary(TypedDict):
    origin: str
    read: int
    kept: int
    reasons: Counts
    in_other_inputs: int
    dialects: Counts
    given_splits: Counts


class FoundHabit(TypedDict):
    origin: str
    side: str
    repair: str
    found: str
    rows: int


class Overlap(TypedDict):
    origin: str
    repeats: str
    rows: int


class WordCount(TypedDict):
    words: int
    unique: int
    unique_is_exact: bool


class FaultPart(TypedDict):
    """The kept rows that one input gave to one split: `rows` of the `of` that were looked at."""

    origin: str
    split: str | None
    rows: int
    of: int


class LastingFault(TypedDict):
    """A fault of the kept text that no repair can undo."""

    fault: str
    side: str
    letters: str
    parts: list[FaultPart]


class CustomReason(TypedDict):
    meaning: str
    group: str
    limit: float | None


class SourceSummary(TypedDict):
    """What the recipe says of a source."""

    name: str | None
    url: str | None
    license: str | None
    citation: str | None
    domain: str | None
    trusted: bool
    frozen: bool
    origins: list[str]


class Version(TypedDict):
    version: int
    rows: int
    changes: Changes  # since the version before


class VersionFacts(TypedDict):
    version: int | None  # None for an audit
    versions: list[Version]
    changes: Changes | None  # those of this run; None without an earlier version


class RunFacts(VersionFacts):
    """What the ledger cannot tell."""

    corpustools: str
    command: str
    recipe: str  # TOML, without local paths
    sources: list[SourceSummary]
    settings: dict[str, Any]
    signature: str
    languages: dict[str, str]
    tags: dict[str, str]
    unchecked_languages: list[str]
    custom_checks: list[str]
    custom_reasons: dict[str, CustomReason]
    sampled_from: int | None
    review_statistics: dict[str, Any] | None
    private_columns: list[str]
    notes: list[str]
    leakage: list[Leak] | None
    adequacy: AdequacySummary | None
    in_earlier_split: int
    split_by: list[str]
    homophones: dict[str, dict[str, str]]


class Summary(RunFacts):
    format_version: int
    read: int
    kept: int
    rejected: int
    repaired: int
    repaired_and_kept: int
    reasons: Counts
    repairs: Counts
    habits: list[FoundHabit]
    splits: Counts
    frozen: Counts  # by split
    flags: Counts
    words: dict[str, dict[str, dict[str, WordCount]]]  # by variant, side and split
    dialects: Counts
    dialects_read: Counts
    other_languages: dict[str, Counts]
    mixed_language: int
    contacts: Counts
    gendered_words: dict[str, Counts]
    reviews: Counts
    reviewed_splits: Counts
    drafts: dict[str, Counts]
    inputs: list[InputSummary]
    overlap: list[Overlap]
    lasting_faults: list[LastingFault]


class PairsSummary(TypedDict):
    """The summary of a dataset of several pairs: their totals, and each one's own summary by its name."""

    format_version: int
    corpustools: str
    command: str
    recipe: str
    signature: str
    version: int | None
    sampled_from: int | None
    read: int
    kept: int
    rejected: int
    repaired: int
    reasons: Counts
    repairs: Counts
    splits: Counts
    pairs: dict[str, Summary]


def has_pairs(summary: Summary | PairsSummary) -> TypeIs[PairsSummary]:
    return "pairs" in summary


def pairs_of(summary: Summary | PairsSummary) -> dict[str, Summary]:
    """Each pair's summary by its name, be there one or several."""
    return summary["pairs"] if has_pairs(summary) else {pair_name(summary["tags"].values()): summary}


def write_summary(summary: Summary | PairsSummary, out: Path) -> None:
    (out / SUMMARY).write_text(json.dumps(summary, ensure_ascii=False, indent=2) + "\n", "utf-8")


def read_summary(out: str | Path, pair: str | None = None) -> Summary:
    """The summary of the run that wrote `out`. Keys that an earlier release did not write are added, empty."""
    path = pair_folder(out, pair) / SUMMARY
    try:
        added_later = {"custom_reasons": {}, "habits": [], "private_columns": [], "in_earlier_split": 0, "split_by": []}
        added_later |= {"recipe": "", "sources": [], "frozen": {}, "flags": {}, "lasting_faults": []}
        added_later |= {"version": None, "versions": [], "changes": None}
        stored = added_later | json.loads(path.read_bytes())
        is_newer = stored["format_version"] > FORMAT_VERSION
        for entry in [] if is_newer else stored["inputs"]:
            entry.setdefault("given_splits", {})
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{out} holds no {SUMMARY}. Give the folder that `corpustools clean` wrote.") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error!r}). Run `corpustools clean` again.") from None
    if is_newer:
        raise InputError(f"{path} was written by a newer corpustools. Upgrade corpustools to read it.")
    return cast(Summary, stored)


def read_whole_summary(out: Path) -> Summary | PairsSummary:
    """The summary of the run that wrote `out`, be it of one pair or of several."""
    if not pair_folders(out):
        return read_summary(out)
    try:
        stored = json.loads((out / SUMMARY).read_bytes())
        names = list(stored["pairs"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{out / SUMMARY} is missing or damaged ({error!r}). Run `corpustools clean` again.") from None
    return cast(PairsSummary, stored | {"pairs": {name: read_summary(out / PAIRS / name) for name in names}})
