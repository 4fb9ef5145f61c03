"""The `normalized` variant of repaired text: fewer spellings, for small models and for search."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial

import polars as pl
import regex

from corpustools.languages.packs import Pack
from corpustools.text.edits import TextEdit, any_of, change_where, each_row
from corpustools.text.normalize.abbreviations import expand_abbreviations, expand_contractions
from corpustools.text.normalize.homophones import fold_homophones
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
    changes: dict[str, TextEdit] = {
        "urls": partial(change_where, chosen=r"://|(?i:www\.)", change=_remove_urls),
        "abbreviations": partial(expand_abbreviations, pack=pack),
        "contractions": partial(expand_contractions, pack=pack),
        "homophones": partial(fold_homophones, table=table if pack.homophones else {}),
    }
    for name, change in changes.items():
        if name not in skip:
            texts = change(texts)
    if tokenize:  # Moses reads capitals to tell a full stop from an abbreviation's dot
        texts = change_where(texts, texts.is_not_null(), partial(_tokenize, code=pack.language.code))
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
_PLACEHOLDER = "ǂ"  # a letter without case that Moses knows


def _tokenize(texts: pl.Series, code: str) -> pl.Series:
    """Moses would cut words at tone marks, joiners and Ethiopic digits, so a placeholder hides those from it."""
    in_words = regex.findall(r"[\p{L}\p{M}\p{N}\u200C\u200D]", "".join(set(texts.str.join("").item())))
    hidden = re.compile(any_of([_PLACEHOLDER, *(it for it in in_words if _cuts_at(it, code))]) + "+")

    def tokenize(text: str) -> str:
        text = _CURLY_APOSTROPHE.sub("'", text)
        first, *rest = _moses(code)(hidden.sub(_PLACEHOLDER, text)).split(_PLACEHOLDER)
        return first + "".join(map(str.__add__, hidden.findall(text), rest)) or text

    return each_row(tokenize)(texts)


@cache
def _cuts_at(character: str, code: str) -> bool:
    return " " in _moses(code)(f"a{character}a")


@cache
def _moses(code: str) -> Callable[[str], str]:
    from sacremoses import MosesTokenizer

    # Its rules for these three languages are slow, and leave their punctuation within words.
    tokenizer = MosesTokenizer("und" if code in ("zh", "ja", "ko") else code)
    return partial(tokenizer.tokenize, escape=False, return_str=True)
