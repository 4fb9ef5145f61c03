"""Aligning two documents, or two folders of them, and writing the beads."""

import os
from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import IO, Any, Literal, get_args

import polars as pl

from corpustools.config import configure, pair_of, read_options
from corpustools.core.errors import InputError
from corpustools.core.ledger import SIDES
from corpustools.core.progress import log
from corpustools.core.settings import Settings
from corpustools.io.readers import read_document
from corpustools.io.readers.pairing import pair_names
from corpustools.io.readers.path_languages import side_in_path
from corpustools.io.readers.source import UnreadableError
from corpustools.io.trusted import read_trusted
from corpustools.io.writers import write_table
from corpustools.languages.pair import LanguagePair
from corpustools.models.aligner import Bead, DocumentPair
from corpustools.models.aligner.aligner import align_all
from corpustools.models.aligner.knowledge import Knowledge
from corpustools.models.aligner.relatedness import find_unrelated
from corpustools.models.encoders import EncoderOptions
from corpustools.text.repair import repair

Split = Literal["sentences", "lines"]

MOST_SENTENCES = 200_000
_SCHEMA = {
    "source": pl.String(),
    "target": pl.String(),
    "confidence": pl.Float64(),
    "document": pl.String(),
    "source_sentences": pl.List(pl.Int64()),
    "target_sentences": pl.List(pl.Int64()),
}


def align(
    source: str | os.PathLike[str], target: str | os.PathLike[str], split: Split = "sentences", **options: Any
) -> pl.DataFrame:
    """Align two documents, or the documents of two folders, paired by name.

    Each bead is a row: the repaired `source` and `target` (empty where a sentence has no partner), the `confidence`,
    the source `document`'s name, and the numbers from 0 of its `source_sentences` and `target_sentences`.
    Documents that are not translations of each other give no rows; if that leaves none, it is an InputError.
    """
    rows = [
        (*bead.texts(documents), bead.confidence, name, bead.source, bead.target)
        for name, documents, beads in align_files(Path(source), Path(target), split, configure(**options))
        for bead in beads
    ]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def align_files(
    source: Path, target: Path, split: Split, settings: Settings
) -> list[tuple[str, DocumentPair, list[Bead]]]:
    """For each pair of documents: its name, its repaired sentences and its beads. Unrelated pairs are left out."""
    check_options(split, settings)
    documents = _read(source, target, settings, split)
    found = align_texts(list(documents.values()), settings)
    aligned = list(zip(documents, documents.values(), found, strict=True))
    if "not_translation" in settings.skip:
        return aligned
    unrelated = set(compress(documents, find_unrelated(list(documents.values()), found)))
    for name in sorted(unrelated):
        log.warning("Skipped: %s does not seem to be translated by its partner.", name)
    if len(unrelated) == len(documents):
        raise InputError(
            f"{source} and {target} seem to be unrelated, so no pairs were made. Check that the two are translations, "
            "and in folders that partners have the same name. If they are, give known pairs with --trusted, align more "
            "documents at once, or keep all pairs with --skip not_translation."
        )
    return [it for it in aligned if it[0] not in unrelated]


def check_options(split: Split, settings: Settings) -> None:
    if split not in get_args(Split):
        raise InputError(f"--split {split}: choose 'sentences' or 'lines'.")
    if settings.tgt is None:
        raise InputError("Aligning needs two languages. Name the target's with --tgt, such as --tgt bm.")


def knowledge_of(settings: Settings) -> Knowledge:
    pair = pair_of(settings)
    return Knowledge.of(pair, read_trusted(settings.trusted, read_options(settings), pair), settings.no_word_tables)


def _read(source: Path, target: Path, settings: Settings, split: Split) -> dict[str, DocumentPair]:
    def read_pair(*paths: Path) -> DocumentPair:
        packs, options = pair_of(settings).packs.values(), read_options(settings)
        first, second = (read_document(path, pack, options, split) for path, pack in zip(paths, packs, strict=True))
        for path, sentences in zip(paths, (first, second), strict=True):
            if len(sentences) > MOST_SENTENCES:
                raise InputError(f"{path} has over {MOST_SENTENCES:,} sentences. Cut it into parts, in two folders.")
        return repaired((first, second), settings)

    if not source.is_dir() and not target.is_dir():
        if source == target:
            raise InputError(f"{source} is given twice. Give a document and its translation.")
        documents = read_pair(source, target)
        for path, sentences in zip((source, target), documents, strict=True):
            if not any(sentences):
                raise InputError(f"{path} holds no text to align.")
        return {_name(Path(source.name)): documents}

    found = {}
    for first, second in _pair_files(source, target, settings):
        try:
            found[_name(first)] = read_pair(source / first, target / second)
        except UnreadableError as error:
            log.warning("Skipped, with its partner: %s", error)
    if not found:
        raise InputError(
            f"No document in {source} has a partner in {target}. Give the two the same name, or names that differ "
            f"only in the language, as a.{settings.src}.txt and a.{settings.tgt}.txt."
        )
    return found


def _pair_files(source: Path, target: Path, settings: Settings) -> list[tuple[Path, Path]]:
    for folder in (source, target):
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder. Give two documents or two folders.")
    sources, targets, options = _files_in(source), _files_in(target), read_options(settings)
    if source.samefile(target):
        targets = [name for name in sources if side_in_path(name, options) == "target"]
        sources = [name for name in sources if side_in_path(name, options) != "target"]
    pairs, problems = pair_names(sources, targets, options)
    for name, problem in problems.items():
        log.warning("Skipped: %s has %s.", (source if name in sources else target) / name, problem)
    return sorted((Path(first), Path(second)) for first, second in pairs.items())


def _files_in(folder: Path) -> list[str]:
    """The folder's files, except hidden ones and the assets that browsers save beside a page."""
    paths = {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}
    assets = {path.with_name(f"{path.stem}_files") for path in paths}
    visible = (path for path in sorted(paths) if not any(part[0] == "." for part in path.parts))
    return [path.as_posix() for path in visible if assets.isdisjoint(path.parents)]


def _name(path: Path) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in path.as_posix())


def align_texts(documents: Sequence[DocumentPair], settings: Settings) -> list[list[Bead]]:
    """The beads of each pair of repaired documents."""
    pair, encoder = pair_of(settings), EncoderOptions(settings.encoder, settings.device, settings.jobs)
    return align_all(documents, pair, knowledge_of(settings), settings.adequacy, encoder)


def repaired(documents: DocumentPair, settings: Settings) -> DocumentPair:
    source, target = (
        repair(pl.Series(texts, dtype=pl.String), pack, settings.skip)["text"].fill_null("").to_list()
        for texts, pack in zip(documents, pair_of(settings).packs.values(), strict=True)
    )
    return source, target


def write_pairs(beads: pl.DataFrame, stream: IO[bytes], format: str, pair: LanguagePair) -> None:
    """The text columns are named after their languages. Only blank lines are left out."""
    rows = beads.filter(pl.any_horizontal(pl.col(SIDES) != "")).with_columns(
        pl.col(SIDES).str.replace_all(r"[\t\r\n]", " "),
        pl.col("confidence").round(4),
        pl.col("source_sentences", "target_sentences").cast(pl.List(pl.String)).list.join(" "),
    )
    write_table([rows.rename(pair.tags)], stream, format)


def write_indices(beads: pl.DataFrame, stream: IO[bytes]) -> None:
    """One bead a line, as `[6]:[6, 7]`. Among several documents, each starts with a line `# name`."""
    documents = beads.partition_by("document")
    for rows in documents:
        lines = [f"# {rows['document'][0]}"] if len(documents) > 1 else []
        lines += [f"{source}:{target}" for source, target in rows["source_sentences", "target_sentences"].iter_rows()]
        stream.write("".join(f"{line}\n" for line in lines).encode())
