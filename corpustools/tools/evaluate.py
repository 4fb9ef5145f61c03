"""BLEU and chrF++ by sacrebleu, on raw and on normalized text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.chrf import CHRF
from sacrebleu.significance import estimate_ci

from corpustools import __version__
from corpustools.config import configure, pair_of
from corpustools.core.errors import InputError
from corpustools.core.settings import Settings
from corpustools.io.readers import read_lines
from corpustools.languages.packs import Pack
from corpustools.text.normalize import STEPS, normalize
from corpustools.text.normalize.homophones import table_for
from corpustools.text.repair import REPAIRS, repair
from corpustools.tools import chrf
from corpustools.tools.normalize import ONE_SIDE

Paths = str | Path | Sequence[str | Path]
# sacrebleu's metric, which gives the signature; the counts of one line's hypotheses; and the score of summed counts.
_Metric = tuple[Any, Callable[[Sequence[str], Sequence[str]], list[list[int]]], Callable[[list[int]], float]]

_RESAMPLES, _SEED = 1000, 12345  # sacrebleu's own
# Languages written without spaces. Any other gets sacrebleu's default.
_TOKENIZERS = {"zh": "zh"} | dict.fromkeys(("ja", "th", "lo", "km", "my", "bo"), "char")


@dataclass(frozen=True)
class SystemScore:
    system: str
    text: str  # "raw" or "normalized"
    metric: str
    score: float
    margin: float  # half the width of the 95% bootstrap interval
    p_value: float | None  # of the paired bootstrap against the first system
    signature: str


def evaluate(
    hypotheses: Paths, references: Paths, lang: str, tokenizer: str | None = None, **options: Any
) -> list[SystemScore]:
    """Score each system's file against the references, a segment a line. The first system is the baseline."""
    # Which letter a family of homophones folds to changes no score, so a dataset's own table is not needed.
    options |= {**ONE_SIDE, "src": lang, "homophones": "standard"}
    settings = configure(**options)
    pack = pair_of(settings).source
    systems, golds = ([*map(str, [it] if isinstance(it, str | Path) else it)] for it in (hypotheses, references))
    if not systems or not golds:
        raise InputError("Give a system's translations, and then the reference: corpustools evaluate HYP REF.")
    raw = _read([*golds, *systems], settings)
    normalized = {name: _normalized(lines, pack, settings) for name, lines in raw.items()}
    tokenizer = tokenizer or _TOKENIZERS.get(pack.language.macrolanguage, "13a")
    metrics = {"BLEU": _bleu(tokenizer), "chrF++": (CHRF(word_order=2), chrf.statistics, chrf.f_score)}
    decoding = f"|encoding:{settings.encoding}" if settings.encoding else ""

    results = []
    for text, files, suffix in (("raw", raw, decoding), ("normalized", normalized, decoding + _steps(pack, settings))):
        for name, (metric, statistics, score) in metrics.items():
            # A line at a time, since the n-grams of a whole file take 100 kB for each line.
            lines = zip(*(files[it] for it in [*systems, *golds]), strict=True)
            counts = np.stack([np.array(statistics(it[: len(systems)], it[len(systems) :])) for it in lines])
            scores = [_resampled(counts[:, at], score) for at in range(len(systems))]
            metric.corpus_score([""], [[""]] * len(golds))  # sacrebleu signs only once it has seen the references
            signature = metric.get_signature()
            signature.update("bs", _RESAMPLES)
            signature.update("seed", _SEED)
            for system, own in zip(systems, scores, strict=True):
                p_value = None if own is scores[0] else _p_value(own, scores[0])
                margin = float(estimate_ci(own[1:])[1])
                results.append(SystemScore(system, text, name, float(own[0]), margin, p_value, f"{signature}{suffix}"))
    return results


def _read(names: list[str], settings: Settings) -> dict[str, pl.Series]:
    files = {
        name: pl.concat([pl.Series(dtype=pl.String), *read_lines(name, settings.encoding)])
        for name in dict.fromkeys(names)
    }
    reference, expected = names[0], len(files[names[0]])
    if not (files[reference].str.strip_chars() != "").any():
        raise InputError(f"{reference} holds no text. Give the reference last, with a segment on each line.")
    for name, lines in files.items():
        if len(lines) != expected:
            raise InputError(
                f"{name} has {len(lines):,} lines, and {reference} has {expected:,}. "
                "Give a line for each of the reference's, an empty one where there is no translation."
            )
    return files


def _normalized(lines: pl.Series, pack: Pack, settings: Settings) -> pl.Series:
    table = table_for(pack, settings.homophones, settings.skip, {})
    return normalize(repair(lines, pack, settings.skip)["text"], pack, table, settings.skip, settings.tokenize)


def _steps(pack: Pack, settings: Settings) -> str:
    """All that the normalized text depends on, as fields of a signature."""
    fields = [f"norm:corpustools-{__version__}", f"lang:{pack.language.tag}", f"rules:{pack.digest[:8]}"]
    fields += [f"skip:{name}" for name in sorted({*REPAIRS, *STEPS}.intersection(settings.skip))]
    return "".join(f"|{field}" for field in [*fields, *(["tokenize:moses"] if settings.tokenize else [])])


def _bleu(tokenizer: str) -> _Metric:
    try:
        bleu = BLEU(tokenize=tokenizer)
    except (KeyError, RuntimeError, ImportError) as error:
        cause = "sacrebleu has none of that name" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise InputError(f"--tokenizer {tokenizer}: {cause}. It offers: {', '.join(BLEU.TOKENIZERS)}.") from None

    def statistics(hypotheses: Sequence[str], references: Sequence[str]) -> list[list[int]]:
        scores = (bleu.corpus_score([line], [[it] for it in references]) for line in hypotheses)
        return [[*it.counts, *it.totals, it.sys_len, it.ref_len] for it in scores]

    def score(sums: list[int]) -> float:
        return BLEU.compute_bleu(sums[:4], sums[4:8], sums[8], sums[9], bleu.smooth_method).score

    return bleu, statistics, score


def _resampled(counts: NDArray[np.int64], score: Callable[[list[int]], float]) -> NDArray[np.float64]:
    """The corpus's score, and then each resample's.

    These are the draws of sacrebleu's `PairedTest`, which holds all of them at once: 100 kB for each line.
    """
    statistics, random, size = counts.astype(np.float64), np.random.default_rng(_SEED), len(counts)
    totals = [statistics.sum(axis=0)]
    totals += [np.bincount(random.choice(size, size), minlength=size) @ statistics for _ in range(_RESAMPLES)]
    return np.array([score(total.astype(int).tolist()) for total in totals])


def _p_value(system: NDArray[np.float64], baseline: NDArray[np.float64]) -> float:
    """As in sacrebleu, except that a tie counts: it would call two equal systems different, at p = 0.001."""
    gaps = np.abs(system - baseline)
    observed, resampled = gaps[0], gaps[1:]
    return float((np.sum(resampled - resampled.mean() >= observed) + 1) / (_RESAMPLES + 1))
