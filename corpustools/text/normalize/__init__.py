"""The `normalized` variant of repaired text: fewer spellings, for small models and for search."""

from collections.abc import Collection, Mapping
from functools import cache, partial
from typing import Any

import polars as pl
import regex

from corpustools.languages.packs import Pack
from corpustools.text.edits import Change, change_where, each_row
from corpustools.text.normalize.abbreviations import expand_abbreviations, expand_contractions
from corpustools.text.repair.characters import tidy_spaces

STEPS = {
    "urls": "URLs are removed, unless the line has no other words.",
    "abbreviations": "Abbreviations are spelled out, unless they are ambiguous: ዶ/ር to ዶክተር, Mr to Mister.",
    "contractions": "English contractions are spelled out, unless they are ambiguous: don't to do not.",
    "homophones": "Amharic letters that sound alike are folded to one, by the homophone table.",
    "lower_case": "Letters are put in lower case.",
}

# A URL ends before the sentence's punctuation, and before the next word of a script that needs no space there.
_URL_START = r"(?i:https?://|ftp://|(?-u:\b)www\.)"
_URL_PART = r"[[!-~\p{Latin}\p{Cyrillic}\p{Greek}]--[<>\"()\[\]]]"
_URL = rf"{_URL_START}(?:{_URL_PART}|\({_URL_PART}*\))*(?:[{_URL_PART}--[.,;:!?']]|\({_URL_PART}*\))"


def normalize(
    texts: pl.Series, pack: Pack, table: Mapping[str, str], skip: Collection[str] = (), tokenize: bool = False
) -> pl.Series:
    """Repaired text after each of `STEPS` that is not skipped. `table` is the homophone table."""
    changes: dict[str, Change] = {
        "urls": partial(change_where, chosen=r"://|(?i:www\.)", change=_remove_urls),
        "abbreviations": partial(expand_abbreviations, pack=pack),
        "contractions": partial(expand_contractions, pack=pack),
        "homophones": partial(_replace_letters, table=table if pack.homophones else {}),
    }
    for name, change in changes.items():
        if name not in skip:
            texts = change(texts)
    if tokenize:  # Moses reads capitals to tell a full stop from an abbreviation's dot
        texts = change_where(texts, texts.is_not_null(), each_row(partial(_tokenize, code=pack.language.code)))
    if "lower_case" not in skip:
        texts = _replace_letters(texts, pack.rules.get("lower_case", {})).str.to_lowercase()
    return texts


def _remove_urls(texts: pl.Series) -> pl.Series:
    removed = texts.str.replace_all(rf" ?(?:\({_URL}\)|<{_URL}>|\[{_URL}\])| {_URL}([.,](?:\s|$))", "${1}")
    removed = tidy_spaces(removed.str.replace_all(_URL, ""))
    return removed.zip_with(removed.str.contains(r"\p{L}"), texts)


def _replace_letters(texts: pl.Series, table: Mapping[str, str]) -> pl.Series:
    return texts.str.replace_many(dict(table)) if table else texts


_CURLY_APOSTROPHE = regex.compile(r"(?<=[\p{L}\p{M}])[’ʼ](?=\p{L})")


def _tokenize(text: str, code: str) -> str:
    return _moses(code).tokenize(_CURLY_APOSTROPHE.sub("'", text), escape=False, return_str=True) or text


@cache
def _moses(code: str) -> Any:
    from sacremoses import MosesTokenizer

    tokenizer = MosesTokenizer(code)
    # Stock Moses cuts a word at a tone mark or a zero-width joiner, and an Ethiopic numeral at each digit.
    tokenizer.PAD_NOT_ISALNUM = (regex.compile(r"([^\p{L}\p{M}\p{N}\u200C\u200D\s.'`,-])"), r" \1 ")
    return tokenizer
