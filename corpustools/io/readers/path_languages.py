"""Which languages the path of a file names: `train.en`, `en-hau/dev.json`, `dev/twi_Latn.dev`."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, takewhile

import langcodes

from corpustools.io.readers.names import ROLES, SPLIT_NAMES, language_in, side_of
from corpustools.io.readers.read_options import ReadOptions
from corpustools.languages.tags import Language, closeness, find_language

_PIECE = re.compile(r"(?<=[A-Z][a-z]{3}_)[a-z]{4}\d{4}|[A-Z]?[a-z]+(?=[A-Z])|[^\W\d_]+|\d+")
_TAG = re.compile(
    r"[a-z]{2,3}(_([A-Z][a-z]{3}|latn|cyrl|arab|han[st]))?(_([A-Z]{2}|419))?(_([a-z]{6,8}|[a-z]{4}\d{4}))?"
    r"|(?i:en_(us|gb)|pt_(br|pt)|zh_(cn|tw|hk)|fr_(ca|fr)|es_(es|mx)|fa_(af|ir)|sw_(cd|ke|tz))"
)
# Codes of other languages that, in a path, are far more often words.
_WORDS = frozenset(
    "all an and as bin bpe for is man mix mt my new no old or our out raw run so the tmp to tok txt war web".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class PathWord:
    """A word, a number or a whole language tag in a path."""

    text: str  # in lower case
    part: int  # counts the slashes and dots before it
    language: Language | None = None
    side: str | None = None  # where the language is one of the run's
    in_pair: bool = False  # one of several languages in a row, as in "fr-en"


@lru_cache(maxsize=1 << 15)
def words_in(path: str, options: ReadOptions) -> list[PathWord]:
    """The words of a path, each with the language that it names."""
    return [word for number, part in enumerate(re.split(r"[/.]", path)) for word in _words(part, number, options)]


def language_of(path: str, options: ReadOptions) -> Language | None:
    """The language of a one-sided file: the last that its path names. In `fr-en/a.src`, it is French."""
    words = words_in(path, options)
    pair = [word for word in words if word.in_pair][-2:]
    role = _role(path, words)
    for word in reversed(words):
        if pair and role and word is pair[-1]:
            return pair[role == "target"].language
        if not word.in_pair and (word.side or any(word.language == it.language for it in pair)):
            return word.language
    if role:  # the language after it may be another, as in "news-src.de.sgm"
        after = takewhile(lambda word: word.text not in ROLES, reversed(words))
        return next((word.language for word in after if word.language), None)
    own = [word.language for word in pair if word.side]
    return own[0] if len(own) == 1 else None


def side_in_path(path: str, options: ReadOptions) -> str | None:
    """The side that a file's path names, by its language or else by its role. "fr-en" names neither."""
    language = language_of(path, options)
    return side_of(language, options) if language else _role(path, words_in(path, options))


def in_other_languages(paths: Sequence[str], options: ReadOptions) -> set[str]:
    """The paths that name another language where some of them name the run's: `en-pcm/` beside `en-hau/`."""
    own, other = set(), {}
    for path in paths:
        words = words_in(path, options)
        if pair := [word for word in words if word.in_pair]:
            place: tuple[str, ...] = ("any pair",)
            if {word.side for word in pair} >= set(options.languages):
                own.add(place)
            elif not all(word.side for word in pair):
                other[path] = place
        elif named := [word for word in words if word.language]:
            last, at = named[-1], words.index(named[-1])
            stands_alone = sum(word.part == last.part for word in words) == 1
            place = tuple("" if word is last else word.text for word in (words[: at + 1] if stands_alone else words))
            if last.side:
                own.add(place)
            else:
                other[path] = place
    return {path for path, place in other.items() if place in own}


def fit_of(path: str, side: str, options: ReadOptions) -> int:
    """The `closeness` of the best tag for a side in a path."""
    wanted = options.languages[side]
    return max((closeness(word.language, wanted) for word in words_in(path, options) if word.side == side), default=0)


def names_the_pair(path: str, shared: int, options: ReadOptions) -> bool:
    """Whether a path names the run's target, and none of the other languages that its inputs hold.

    Of the `shared` characters that all paths start with, only the last folder counts.
    """
    words = words_in(path[path.rfind("/", 0, max(shared - 1, 0)) + 1 :], options)
    others = (word.language for word in words if not word.side)
    return any(word.side == "target" for word in words) and not any(map(options.is_another, others))


def spoken_language(word: str) -> Language | None:
    """The language that a word names, unless it is a rare one's code and so more likely a mere word."""
    language = None if word.lower() in _WORDS else find_language(word.lower())
    if language is None or len(language.code) == 2:
        return language
    return language if langcodes.Language.make(language.code).speaking_population() >= 100_000 else None


def _role(path: str, words: list[PathWord]) -> str | None:
    name = len(re.findall(r"[/.]", path[: path.rfind("/") + 1]))
    return next((ROLES[word.text] for word in reversed(words) if word.part >= name and word.text in ROLES), None)


@lru_cache(maxsize=4096)
def _words(part: str, number: int, options: ReadOptions) -> list[PathWord]:
    is_pair_of_codes = bool(re.fullmatch("[a-z]{2,3}-[a-z]{2,3}", part))
    found = [(text.lower(), _language(text, options, is_pair_of_codes)) for text in _tags(part, options)]
    between_two = {at for at in range(1, len(found) - 1) if found[at - 1][1] and found[at + 1][1]}
    found = [word for at, word in enumerate(found) if word[0] not in ("2", "to") or at not in between_two]  # en2fr
    words = []
    for _, group in groupby(found, lambda word: word[1] is not None):
        run = [(text, language, side_of(language, options)) for text, language in group]
        languages = [language for _, language, _ in run if language]
        is_pair = len({side or it for _, it, side in run}) > 1 and (len(run) == len(found) or any(it[2] for it in run))
        words += [
            PathWord(text, number, it, side, is_pair and it not in languages[:at])
            for at, (text, it, side) in enumerate(run)
        ]
    return words


def _tags(part: str, options: ReadOptions) -> Iterator[str]:
    """The pieces of a name. Those of one tag or one name stay together, as in pt_BR and French (Canada)."""
    pieces = _PIECE.findall(unicodedata.normalize("NFC", part))
    while pieces:
        text, size = pieces[0], 1
        may_continue = len(pieces) > 1 and text.isalpha() and (pieces[1] == "419" or not pieces[1].isdigit())
        if may_continue and {side_of(language_in(it), options) for it in pieces[:2]} != {"source", "target"}:
            for count in range(2, min(len(pieces), 4) + 1):
                if _TAG.fullmatch(tag := "_".join(pieces[:count])) and find_language(tag):
                    text, size = tag, count
            name = ("{} ({})" if f"({pieces[1]})" in part else "{} {}").format(*pieces)
            if len(text) > 3 and size == 1 and pieces[1].isalpha() and find_language(name):
                text, size = name, 2
        yield text
        del pieces[:size]


@lru_cache(maxsize=4096)
def _language(text: str, options: ReadOptions, is_code: bool) -> Language | None:
    """One of the run's languages however it is written; another only where it is unlikely to be a mere word."""
    if not text.isalpha():
        return None if text.isdigit() else find_language(text)
    if text.lower() in SPLIT_NAMES or text.lower() in ROLES:
        return None
    if own := next((it for it in map(language_in, (text.lower(), text.title())) if side_of(it, options)), None):
        return own
    return find_language(text.lower()) if is_code and text.lower() not in _WORDS else spoken_language(text)
