"""BLEU and chrF++ by sacrebleu, on raw and on normalized text."""

from collections.abc import Sequence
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
from corpustools.configure import configure
from corpustools.errors import InputError
from corpustools.packs import Pack
from corpustools.readers import read_lines
from corpustools.settings import Settings
from corpustools.sides import packs_of
from corpustools.text.homophones import table_for
from corpustools.text.normalize import normalize
from corpustools.text.repair import repair

Paths = str | Path | Sequence[str | Path]

_RESAMPLES, _SEED = 1000, 12345  # sacrebleu's own
# Languages written without spaces. Any other gets sacrebleu's default.
_TOKENIZERS = {"zh": "zh"} | dict.fromkeys(("ja", "th", "lo", "km", "my", "bo"), "char")


@dataclass(frozen=True)
class Result:
    system: str
    text: str  # "raw" or "normalized"
    metric: str
    score: float
    margin: float  # half the width of the 95% bootstrap interval
    p_value: float | None  # of the paired bootstrap against the first system
    signature: str


def evaluate(
    hypotheses: Paths, references: Paths, lang: str, tokenizer: str | None = None, **options: Any
) -> list[Result]:
    """Score each system's file against the references, a segment a line. The first system is the baseline."""
    settings = configure(**options | {"src": lang})
    pack = packs_of(settings)["source"]
    systems, golds = ([*map(str, [it] if isinstance(it, str | Path) else it)] for it in (hypotheses, references))
    if not systems or not golds:
        raise InputError("Give a system's translations, and then the reference: corpustools evaluate HYP REF.")
    raw = _read([*golds, *systems], settings)
    normalized = {name: _normalized(lines, pack, settings) for name, lines in raw.items()}
    steps = f"|norm:corpustools-{__version__}|lang:{pack.language.tag}|rules:{pack.digest[:8]}"
    steps += "".join(f"|skip:{name}" for name in sorted(settings.skip))

    results = []
    for text, files, suffix in (("raw", raw, ""), ("normalized", normalized, steps)):
        truth = [files[name].to_list() for name in golds]
        for name, metric in _metrics(truth, tokenizer or _TOKENIZERS.get(pack.language.macrolanguage, "13a")).items():
            scores = [_resampled(metric, files[system].to_list()) for system in systems]
            signature = metric.get_signature()
            signature.update("bs", _RESAMPLES)
            signature.update("seed", _SEED)
            for system, own in zip(systems, scores, strict=True):
                p_value = None if own is scores[0] else _p_value(own, scores[0])
                margin = float(estimate_ci(own[1:])[1])
                results.append(Result(system, text, name, float(own[0]), margin, p_value, f"{signature}{suffix}"))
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
    # Which letter a family of homophones folds to changes no score.
    return normalize(repair(lines, pack, settings)["text"], pack, settings, table_for(pack, settings, {}))


def _metrics(references: list[list[str]], tokenizer: str) -> dict[str, Any]:
    try:
        bleu = BLEU(tokenize=tokenizer, references=references)
    except (KeyError, RuntimeError, ImportError) as error:
        cause = "sacrebleu has none of that name" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise InputError(f"--tokenizer {tokenizer}: {cause}. It offers: {', '.join(BLEU.TOKENIZERS)}.") from None
    return {"BLEU": bleu, "chrF++": CHRF(word_order=2, references=references)}


def _resampled(metric: Any, lines: list[str]) -> NDArray[np.float64]:
    """The corpus's score, and then each resample's.

    These are the draws of sacrebleu's `PairedTest`, which holds all of them at once: 100 kB for each line.
    """
    statistics = np.array(metric._extract_corpus_statistics(lines, None), np.float64)
    random, size = np.random.default_rng(_SEED), len(lines)
    totals = [statistics.sum(axis=0)]
    totals += [np.bincount(random.choice(size, size), minlength=size) @ statistics for _ in range(_RESAMPLES)]
    return np.array([metric._compute_score_from_stats(total.tolist()).score for total in totals])


def _p_value(system: NDArray[np.float64], baseline: NDArray[np.float64]) -> float:
    """As in sacrebleu, except that a tie counts: it would call two equal systems different, at p = 0.001."""
    gaps = np.abs(system - baseline)
    observed, resampled = gaps[0], gaps[1:]
    return float((np.sum(resampled - resampled.mean() >= observed) + 1) / (_RESAMPLES + 1))
