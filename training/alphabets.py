"""Rebuild rules/tables/alphabets.toml, which says whose look-alikes a language's text is searched for.

pip install gflanguages
python training/alphabets.py
"""

import unicodedata
from collections import defaultdict
from importlib.metadata import version

import regex

from corpustools.languages.packs import BUILT_IN, load_table
from corpustools.languages.tags import find_language

HEADER = """\
# The letters of each language's alphabet, in lower case and without a to z, listed by training/alphabets.py.
# From gflanguages {version} (The Google Fonts Project Authors, Apache-2.0), which extends the exemplar characters of
# CLDR (Unicode, Inc., Unicode License v3).
"""


def alphabets() -> dict[str, dict[str, set[str]]]:
    """By script and language, the letters of native words and of loans."""
    from gflanguages import LoadLanguages

    found: dict[str, dict[str, set[str]]] = {script: defaultdict(set) for script in load_table("look_alikes")}
    for entry in LoadLanguages().values():
        language, listed = find_language(entry.language), entry.exemplar_chars
        if language and entry.script in found and listed.base:
            letters = unicodedata.normalize("NFC", f"{listed.base} {listed.auxiliary}".lower())
            found[entry.script][language.code].update(regex.findall(r"(?![a-z])\p{Ll}", letters))
    return found


def main() -> None:
    lines = [HEADER.format(version=version("gflanguages"))]
    for script, languages in alphabets().items():
        entries = [f'{code} = "{"".join(sorted(letters))}"' for code, letters in sorted(languages.items())]
        lines += [f"[{script}]", *entries, ""]
        print(f"{script}: {len(entries)} languages")
    (BUILT_IN / "tables/alphabets.toml").write_text("\n".join(lines), "utf-8")


if __name__ == "__main__":
    main()
