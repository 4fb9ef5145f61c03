"""The look-alikes that follow from a language's alphabet, whether or not it has a pack."""

from string import ascii_lowercase

from corpustools.languages.packs import Pack, load_table
from corpustools.languages.scripts import scripts_of


def look_alikes_by_script(pack: Pack) -> dict[str, dict[str, str]]:
    """For each script of the language, characters that its alphabet lacks, with the letter that each stands for."""
    scripts = scripts_of(pack.language) or ["Latn"]
    return {script: _look_alikes(pack, script) for script in scripts if script in load_table("look_alikes")}


def _look_alikes(pack: Pack, script: str) -> dict[str, str]:
    typed_for, alphabets = load_table("look_alikes")[script], load_table("alphabets")[script]
    listed = alphabets.get(pack.language.code, alphabets.get(pack.language.macrolanguage))
    if listed is None:  # an unknown alphabet may have any of the letters
        listed = "".join(typed_for).lower()
    alphabet = {*listed, *pack.letters, *(ascii_lowercase if script == "Latn" else "")}
    return {
        typed: letter
        for letter, characters in reversed(typed_for.items())
        for typed in characters
        if letter.lower() in alphabet and typed.lower() not in alphabet
    }
