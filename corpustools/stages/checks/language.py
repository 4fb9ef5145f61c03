"""Whether each side is in the language that the user named. It verifies rather than guesses: doubt keeps a row."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from corpustools.core.ledger import KEPT, SWAP
from corpustools.languages.pair import LanguagePair
from corpustools.languages.scripts import scripts_of
from corpustools.languages.tags import Language
from corpustools.models.langid.identifiers import Identifier, builtin_identifier, load_identifier
from corpustools.models.langid.intruders import BIG_LANGUAGES, Intruders
from corpustools.models.langid.labels import LabelMask, Labels, family_of
from corpustools.stages.stage import Batch, Decisions, Group, Limits, Reason, RowStage, Scores
from corpustools.text.scan import Scan

# With no other side to go by, foreign words are those of the languages that are most often mixed in.
_MIXED_IN = ("en", "fr")
_VOWEL_MARK = r"[\u064b-\u0652\u0670[\p{Hebrew}&&\p{M}]]"


@dataclass
class IdentifyLanguages(RowStage):
    """Comes before the rule checks, so that the ledger also has the language of the rows that they reject."""

    lid_model: Path | None
    skip: tuple[str, ...]

    writes = ("source_language", "target_language", "foreign_share", "_reads_swapped")

    def measure(self, batch: Batch) -> Scores:
        identifier, languages = load_identifier(self.lid_model), batch.pair.languages
        own = [identifier.labels.of(language) for language in languages.values()]
        paired = batch.pair.target is not None
        others = own[::-1] if paired else [np.isin(identifier.labels.codes, _MIXED_IN) & ~own[0]]

        found, checked = {"target_language": pl.lit(None, pl.String)}, []
        for (side, language), labels, other in zip(languages.items(), own, others, strict=True):
            checked.append(_verify(identifier, batch.rows[side], batch.scans[side], labels, other))
            can_tell = ~_in_unseen_script(batch.scans[side], language, identifier.labels)
            found[f"{side}_language"] = pl.when(KEPT & can_tell).then(checked[-1]["found"])
        return found | {
            "foreign_share": pl.when(KEPT).then(pl.max_horizontal(side["foreign_share"] for side in checked)),
            "_reads_swapped": KEPT & pl.all_horizontal(paired, *(side["reads_as_other"] for side in checked)),
        }

    def rewrite(self, records: pl.DataFrame, judged: pl.DataFrame) -> pl.DataFrame | None:
        """Turn round the pairs whose sides stand in each other's place."""
        if SWAP in self.skip or not judged["_reads_swapped"].any():
            return None
        swapped = records.filter(judged["_reads_swapped"])
        return swapped.with_columns(pl.col("repairs").list.concat(pl.lit([SWAP])), source="target", target="source")


@dataclass
class FindIntruders(RowStage):
    """Where the model lacks a side's language, it still knows plain text in a big one or in the other side's."""

    lid_model: Path | None

    writes = ("source_language", "target_language")

    def __post_init__(self) -> None:
        self._learned: dict[str, Intruders] = {}

    def fit(self, sample: Batch) -> Self:
        identifier, languages, fitted = builtin_identifier(), sample.pair.languages, replace(self)
        unchecked = unchecked_languages(sample.pair, self.lid_model)
        known = [language.code for language in languages.values() if identifier.labels.of(language).any()]
        rows = sample.rows.filter(KEPT & ~pl.col("_reads_swapped"))
        for side, language in languages.items():
            if rows.height and language.tag in unchecked:
                suspects = [it for it in (*BIG_LANGUAGES, *known) if family_of(it) != family_of(language.code)]
                fitted._learned[side] = Intruders.learn(identifier, rows[side], suspects)
        return fitted

    def measure(self, batch: Batch) -> Scores:
        found = {side: it.find(builtin_identifier(), batch.rows[side]) for side, it in self._learned.items()}
        return {f"{side}_language": pl.when(KEPT).then(languages) for side, languages in found.items()}


class WrongLanguage(RowStage):
    reads = ("source_language", "target_language", "_reads_swapped")
    reasons = (Reason("wrong_language", "A side is clearly in another language.", Group.LANGUAGE),)

    def decide(self, limits: Limits) -> Decisions:
        is_foreign = pl.col("source_language", "target_language").is_not_null()
        return {"wrong_language": pl.any_horizontal(is_foreign, "_reads_swapped")}


def unchecked_languages(pair: LanguagePair, lid_model: Path | None) -> list[str]:
    """The tags of the languages that the model lacks."""
    labels = load_identifier(lid_model).labels
    return [language.tag for language in pair.languages.values() if not labels.of(language).any()]


def _verify(identifier: Identifier, texts: pl.Series, scan: Scan, own: LabelMask, other: LabelMask) -> pl.DataFrame:
    """Arabic with its vowel marks reads as Kanuri, and Hebrew as Yiddish, so such a text is read again without them."""
    verdicts = identifier.verify(texts, scan, own, other)
    foreign = verdicts["found"].is_not_null().arg_true()
    marked = foreign.filter(texts.gather(foreign).str.contains(_VOWEL_MARK))
    if marked.is_empty():
        return verdicts
    bare = texts.gather(marked).str.replace_all(_VOWEL_MARK, "")
    is_own = identifier.verify(bare, Scan(bare), own, other)["found"].is_null()
    return verdicts.with_columns(verdicts["found"].scatter(marked.filter(is_own), None))


def _in_unseen_script(scan: Scan, language: Language, labels: Labels) -> pl.Expr:
    """True for text in a script that the language uses, but that the model has not seen it in, as Cyrillic Uzbek."""
    unseen = "".join(rf"\p{{scx={script}}}" for script in scripts_of(language) if not labels.knows(language, script))
    return pl.lit(pl.Series(2 * scan.count(f"[{unseen}]") > scan.count(r"\p{L}")) if unseen else False)
