"""What the names of columns and files tell: a language, a side or a split."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import langcodes

from corpustools.io.readers.read_options import ReadOptions
from corpustools.languages.tags import Language, closeness, find_language

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training", "trainset"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "development", "devset", "newsdev"), "validation"),
    **dict.fromkeys(("eval", "evaluation"), "validation"),
    **dict.fromkeys(
        ("test", "tests", "testing", "devtest", "testset", "newstest", "tst", "heldout", "holdout"), "test"
    ),
}
ROLES = {
    **dict.fromkeys(("source", "src", "original", "input", "inputs", "prompt", "quelle", "origen"), "source"),
    **dict.fromkeys(("target", "targets", "tgt", "trg", "ref", "reference", "output", "completion"), "target"),
    **dict.fromkeys(("translation", "traduction", "cible", "ziel", "destino"), "target"),
}
# Words that go with a language's name in a header, as in "1. English Sentence/Phrase".
FILLERS = frozenset(
    """text texts texte sentence sentences phrase phrases segment segments word words content body string version
    translation translations translated traduction language column col side in into the""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W\d_]+")


@lru_cache(maxsize=4096)
def words_of(name: str) -> list[str]:
    """The words of a name in lower case, be it "Twi text", "twi_text" or "TwiText"."""
    return _WORD.findall(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFC", name)).lower())


@lru_cache(maxsize=4096)
def language_in(label: str) -> Language | None:
    """The language that a label names, if it says nothing else: "EN", "eng_Latn", "1. Twi Translation", "Français"."""
    if len(label) > 60 or label.rstrip().endswith((".", "?", "!")):
        return None
    if re.search(r"\(|\w[-_](419|[a-z]{4}\d{4})$", label) and (language := find_language(label)):
        return language  # with its script, region or dialect
    words = [word for word in words_of(label) if word not in FILLERS and word not in ROLES]
    if not 0 < len(words) <= 3:
        return None
    if len(words) == 1:
        return _find(words[0].title() if words[0].title() in label else words[0])  # "Ga" is not Irish
    if len(words[0]) <= 3 and " " not in label.strip() and (language := _find("-".join(words))):
        return language
    bare = re.sub(r"\(.*\)", "", label)  # "English (US)", "French (fr)"
    return _find(" ".join(words)) or (language_in(bare) if bare != label else None)


def languages_mentioned(label: str) -> list[Language]:
    """The languages whose names stand in a label such as "Write the sentence in Twi" or "Phrase en français"."""
    return [language for word in words_of(label)[:15] if len(word) > 2 and (language := _find(word))]


def side_of(found: Language | None, options: ReadOptions) -> str | None:
    """The side whose language is the closest, if there is one."""
    if found is None:
        return None
    scores = {side: closeness(found, language) for side, language in options.languages.items()}
    best = [side for side, score in scores.items() if score and score == max(scores.values())]
    return best[0] if len(best) == 1 else None


def pick_languages(tags: Sequence[str], options: ReadOptions) -> dict[str, str]:
    """Of the language tags in an XML record, the one that fits each side best, by that side's column."""
    fits = [
        (closeness(find_language(tag), language), f"{side}_original", tag)
        for side, language in options.languages.items()
        for tag in tags
    ]
    picked: dict[str, str] = {}
    for score, column, tag in sorted(fits, key=lambda fit: -fit[0]):
        if score and column not in picked and tag not in picked.values():
            picked[column] = tag
    return picked


@lru_cache(maxsize=4096)
def _find(name: str) -> Language | None:
    """A language by its code, or by its name in any language."""
    if language := find_language(name):
        return language
    if len(name) < 4 or " " in name or "-" in name:
        return None
    try:
        return find_language(langcodes.find(name).to_tag())
    except LookupError:
        return None
