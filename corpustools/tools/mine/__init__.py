"""Mining sentence pairs from two piles of articles, or from one crawl that holds both languages."""

import hashlib
import os
import shutil
from pathlib import Path
from typing import Any

import polars as pl

from corpustools import __version__
from corpustools.config import configure, files_read, pair_of
from corpustools.core.files import is_stream
from corpustools.core.ledger import SIDES
from corpustools.core.progress import log
from corpustools.core.settings import Settings
from corpustools.io.destinations import STDOUT, check_destination, open_destination
from corpustools.io.readers import Input
from corpustools.io.writers import format_for
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.mining.miner import Miner
from corpustools.tools.align import Split, check_options, knowledge_of, write_pairs
from corpustools.tools.mine.piles import read_piles


def mine(
    source: Input,
    target: Input | None = None,
    split: Split = "sentences",
    checkpoints: str | os.PathLike[str] | None = None,
    **options: Any,
) -> pl.DataFrame:
    """Find the sentences that translate each other in two piles of articles, or in one that holds both languages.

    Each pair is a row with the columns of `align`. `document` is the source article's address, and `target_document`
    the target's. If `checkpoints` names a folder, finished steps are kept there, and a later call resumes from them.
    """
    return _mine(source, target, split, Path(checkpoints) if checkpoints else None, configure(**options))[0]


def mine_to_file(
    source: str, target: str | None, out: Path, split: Split, overwrite: bool, **options: Any
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Write the pairs. Returns them, and each language's counts. Until then, checkpoints lie beside the file."""
    settings, format = configure(**options), format_for(out, plain_suffixes=("", ".tsv", ".txt"))
    check_destination(out, "mine", [source, target, *files_read(options)], overwrite)
    checkpoints = None if out == STDOUT or is_stream(out) else out.with_name(f".{out.name}.mining")
    pairs, counts = _mine(source, target, split, checkpoints, settings)
    with open_destination(out, "mine") as stream:
        write_pairs(pairs, stream, format, pair_of(settings))
    if checkpoints:
        shutil.rmtree(checkpoints)
    return pairs, counts


def _mine(
    source: Input, target: Input | None, split: Split, checkpoints: Path | None, settings: Settings
) -> tuple[pl.DataFrame, pl.DataFrame]:
    check_options(split, settings)
    pair, known = pair_of(settings), knowledge_of(settings)
    piles = read_piles(source, None if _is_same_path(source, target) else target, split, settings)
    folder = checkpoints and checkpoints / _signature(piles, known)
    if folder and folder.exists():
        log.info("Resuming from the finished work in %s.", checkpoints)
    mined = Miner(piles[0], piles[1], pair, known, folder).mine(settings.jobs)
    addresses = [
        pile["address"].gather(mined[f"{side}_article"]).str.replace_all(r"\p{Cc}", "?")
        for pile, side in zip(piles, SIDES, strict=True)
    ]
    pairs = mined.select(
        *SIDES,
        "confidence",
        addresses[0].alias("document"),
        "source_sentences",
        "target_sentences",
        addresses[1].alias("target_document"),
    )
    counts = [
        {
            "language": language.name,
            "articles": len(pile),
            "paired_articles": mined[f"{side}_article"].n_unique(),
            "sentences": (pile["sentences"].explode() != "").sum(),
            "paired_sentences": mined[f"{side}_sentences"].list.len().sum(),
        }
        for pile, (side, language) in zip(piles, pair.languages.items(), strict=True)
    ]
    return pairs, pl.DataFrame(counts)


def _is_same_path(*inputs: Input | None) -> bool:
    paths = [os.path.realpath(given) for given in inputs if isinstance(given, str | os.PathLike)]
    return len(set(paths)) < len(paths)


def _signature(piles: list[pl.DataFrame], known: Knowledge) -> str:
    """A name for all that the miner's result depends on."""
    digest = hashlib.sha256(__version__.encode())
    for frame in (*piles, known.trusted, known.table):
        digest.update(b"" if frame is None else frame.hash_rows().to_numpy().tobytes() + b"\n")
    return digest.hexdigest()[:16]
