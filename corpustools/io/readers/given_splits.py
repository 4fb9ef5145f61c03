"""Which inputs are a training, validation or test set, by their names or by a column.

A name is plain where the word can mean nothing else: `test.tsv`, `corpus.dev.en`, `newstest2014`, `test/`. Among other
words, as in `x-test.tsv`, it could also be a topic, and the other inputs have to confirm it.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from corpustools.core.errors import InputError
from corpustools.core.ledger import KEPT, PRIVATE, metadata_name
from corpustools.io.readers.names import FILLERS, ROLES, SPLIT_NAMES
from corpustools.io.readers.path_languages import PathWord, words_in
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source

_BENCHMARKS = "flores|floresp|wmt|iwslt|ntrex|tico|tatoeba|mafand|newsdiscuss|general"
_SPLIT_WORD = re.compile(rf"(?:news|{_BENCHMARKS})?({'|'.join(SPLIT_NAMES)})(?:sets?|data)?")
_MOSTLY_TOPICS = {"training", "development", "testing", "tests", "evaluation"}  # as in "teacher-training"
_EVERYDAY = {*_MOSTLY_TOPICS, "train", "dev", "test", "val", "valid", "validation", "eval"}
_HELD_OUT = r"(?i)(h[eo]ld)[-_ ]out"
_SAYS_NOTHING = {*ROLES, *FILLERS, *"set sets data dataset split corpus pairs parallel of part partial v".split()}  # noqa: SIM905
_TOPIC = re.compile(
    r"\b(blood|urine|pregnancy|hiv|covid( 19)?|malaria|dna|eye|drug|lab|medical|driving|citizenship|nuclear) test\b"
    r"|\btest (results?|tubes?|kits?|match(es)?|drive|cricket)\b"
)


class InputName(NamedTuple):
    """What an input is called, and what may name its split."""

    origin: str
    path: str = ""  # without the folders that all inputs share
    source: Source | None = None
    declared: str | None = None  # the split's name in a dataset's card, or in a `DatasetDict`


class _Hint(NamedTuple):
    split: str | None
    is_plain: bool = True
    rest: tuple[str, ...] = ()  # the other words of the file's name, which x-train and x-test share
    is_topic: bool = False  # unless the same name occurs with another split


def given_splits(
    inputs: Sequence[InputName], options: ReadOptions, strict: bool, held_out: Sequence[Path]
) -> list[str | None]:
    """Each input's split, or None for a corpus that has yet to be split."""
    hints = [_hint(named, options) for named in inputs]
    splits_by_rest = defaultdict(set)
    for hint in hints:
        splits_by_rest[hint.rest].add(hint.split)
    has_train = any(it.split == "train" and (it.is_plain or splits_by_rest[it.rest] - {"train", None}) for it in hints)
    is_mixed = len({hint.split for hint in hints}) > 1  # a lone test.tsv is just a corpus
    splits: list[str | None] = []
    for named, hint in zip(inputs, hints, strict=True):
        others = splits_by_rest[hint.rest] - {hint.split} - ({None} if hint.is_topic else set())
        is_split = hint.is_plain or others or (has_train and not hint.is_topic)
        splits.append(hint.split if is_split else None)
        is_in_doubt = strict and is_mixed and not (is_split or hint.is_topic or hint.split == "train")
        path = Path(str(named.source or named.origin))
        if is_in_doubt and not any(path.resolve().is_relative_to(Path(given).resolve()) for given in held_out):
            raise InputError(
                f"{path} could be a {hint.split} set, or a part of the corpus. Give it with --test FILE "
                "to hold it out as the test split, or add --resplit to split all inputs anew. "
                f"A name such as news.{hint.split}.tsv leaves no doubt."
            )
    is_out = all(named.source and named.source.is_cleaned for named in inputs)  # a small one has only train
    return splits if is_out or (is_mixed and set(splits) - {"train", None}) else [None] * len(splits)


def with_splits_of_column(batches: Iterable[pl.DataFrame], strict: bool) -> Iterator[pl.DataFrame]:
    """The rows, each in the split that its `split` column names. Beside known words, another may mean held out."""
    seen: dict[str, set[str]] = defaultdict(set)  # by origin
    for rows in batches:
        for column in {metadata_name("split"), PRIVATE + metadata_name("split")} & set(rows.columns):
            word = pl.col(column).str.replace(_HELD_OUT, "${1}out").str.to_lowercase().str.extract("([a-z]+)")
            rows = rows.with_columns(given_split=word.replace_strict(SPLIT_NAMES, default=pl.col("given_split")))
            for origin, text in rows.filter(KEPT).select("origin", word).drop_nulls().unique().rows() if strict else ():
                seen[origin].add(text)
                if seen[origin] & set(SPLIT_NAMES) and (unknown := seen[origin] - {*SPLIT_NAMES, "none", "nan"}):
                    raise InputError(
                        f"{origin} has rows whose split is {min(unknown)!r}, which may or may not be held out. Write "
                        "train, validation or test there, or leave it empty; or add --resplit to split all rows anew."
                    )
        yield rows


def _hint(named: InputName, options: ReadOptions) -> _Hint:
    """From the card; else from the file's name, if it is plain; else from a folder near it; else from the name."""
    path = re.sub(_HELD_OUT, r"\1out", named.declared or named.path)
    if named.declared:
        return _Hint(_hint_in(words_in(path, options)).split)
    *folders, name = path.split("/")
    words = words_in(name, options)
    hint = _hint_in(words)
    if hint.split and hint.is_plain:
        return hint
    is_next = True
    for depth, folder in enumerate(folders[:-4:-1] if not named.path.startswith("/dev/") else (), 1):
        outer = _hint_in(words := words_in(folder, options))
        if outer.split and outer.is_plain:  # but ~/dev holds people's projects
            return _Hint(outer.split, is_next or folder.lower() != "dev", tuple(named.path.split("/")[-depth:]))
        if outer.split and is_next and not hint.split:
            return outer
        is_next = is_next and all(word.language for word in words)
    return hint


def _hint_in(words: list[PathWord]) -> _Hint:
    telling = [word for word in words if not (word.language or word.text.isdigit() or word.text in _SAYS_NOTHING)]
    found = {word: match for word in telling if (match := _SPLIT_WORD.fullmatch(word.text))}
    others = [word for word in telling if word not in found]
    rest = tuple(word.text for word in others if word.part < words[-1].part or not word.part)  # but for the extension
    hints = []
    for word, match in found.items():
        beside = [it.text for it in others if it.part == word.part]
        is_plain = word.text not in _EVERYDAY or not beside or any(re.fullmatch(_BENCHMARKS, it) for it in beside)
        is_topic = word.text in _MOSTLY_TOPICS or _TOPIC.search(" ".join(it.text for it in words))
        hints.append(_Hint(SPLIT_NAMES[match[1]], is_plain, rest, bool(is_topic)))
    return max(reversed(hints), key=lambda hint: hint.is_plain, default=_Hint(None, rest=rest))
