"""The words for what changed between versions."""

from collections.abc import Iterator

from corpustools.core.summary import Changes, Summary
from corpustools.report.wording import counted

# A row that is removed because a check rejects it has that reason as its cause.
CAUSES = {
    "new_pair": "The language pair is new.",
    "new_input": "The row's input is new.",
    "new_row": "The row is new in its input.",
    "no_longer_rejected": "The row was rejected before.",
    "pair_removed": "The language pair is gone.",
    "input_removed": "The row's input is gone.",
    "row_removed": "The row is gone from its input.",
    "input_edited": "The input has other text.",
    "repairs": "The same text was repaired in another way.",
    "review": "A reviewer's correction was made, changed or taken back.",
    "normalization": "Only the normalized text differs.",
    "given_split": "The input gives the row this split.",
    "drawn_again": "The splits were drawn again.",
    "unknown": "A clone has no ledger to tell why.",
}


def describe_changes(changes: Changes) -> str:
    """As in "12 rows added (new_input 12); 3 rows removed (near_copy 2, row_removed 1)"."""
    causes = {kind: ", ".join(f"{why} {rows:,}" for why, rows in whys.items()) for kind, whys in changes.items()}
    return "; ".join(f"{counted(sum(changes[kind].values()), 'row')} {kind} ({it})" for kind, it in causes.items())


def version_notes(summary: Summary) -> Iterator[str]:
    """What this run made of the earlier version, if there was one."""
    if summary["changes"]:
        yield f"Version {summary['version']}: {describe_changes(summary['changes'])}."
    elif summary["versions"][1:] and not summary["versions"][-1]["changes"]:
        yield f"No row has changed, but version {summary['version']} dropped another language pair."
    elif summary["changes"] is not None:
        yield f"No row has changed since version {summary['version']}."
