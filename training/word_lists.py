"""Rebuild the word lists in rules/, which confirm that `s3` is sɛ, `k)` is kɔ and `qasar` is ƙasar.

python training/word_lists.py DATA
"""

import argparse
from pathlib import Path

import polars as pl
import regex

from corpustools.languages.packs import BUILT_IN, load_pack
from corpustools.languages.tags import parse_language
from corpustools.text.repair import repair

CREDITS = {
    "tw": "Biblica's open Akuapem and Asante Twi Bibles and FLORES-200 (CC BY-SA 4.0), AfriSenti (CC BY 4.0)"
    " and Injongo (Apache-2.0)",
    "bm": "Bayelemabaga (RobotsMali) and FLORES-200 (CC BY-SA 4.0)",
    "ha": "FLORES-200 and NTREX-128 (CC BY-SA 4.0), TICO-19 (CC0) and Injongo (Apache-2.0)",
    "en": "FLORES-200 and NTREX-128 (CC BY-SA 4.0) and Injongo (Apache-2.0)",
}
LABELS = {
    "tw": ["twi", "twi_Latn", "aka_Latn"],
    "bm": ["bam_Latn"],
    "ha": ["ha", "hau", "hau_Latn"],
    "en": ["eng", "eng_Latn", "eng-GB", "eng-IN", "eng-US"],
}


def training_text(data: Path, code: str) -> pl.Series:
    lines = pl.read_parquet(data / "langid/train.parquet").filter(pl.col("label").is_in(LABELS[code]))["text"]
    if code == "tw":
        return lines.append(pl.read_parquet(data / "dialect/train.parquet")["text"])
    if code == "bm":
        return lines.append(pl.Series((data / "real/bayelemabaga/train.bam").read_text("utf-8").split("\n")))
    return lines


def words_with(letters: str, data: Path, code: str) -> set[str]:
    pack = load_pack(parse_language(code))
    repaired = repair(training_text(data, code), pack, skip=["stand_ins", "legacy_font"])["text"]
    words = repaired.str.to_lowercase().str.extract_all(r"[\p{Ll}\p{M}]+").explode()
    return set(words.filter(words.str.contains(f"[{letters}]")))


def hausa_words(data: Path) -> set[str]:
    """Words with a hooked letter, each also with and without the -n or -r that links it to the next."""
    words = words_with("ɓɗƙ", data, "ha")
    bare = {regex.sub("(?<=..[aeiou])[nr]$", "", word) for word in words}
    linked = {word + "n" for word in bare if word[-1] in "aeiou"} | {word + "r" for word in bare if word[-1] == "a"}
    return words | bare | linked


def english_like_hausa(data: Path, hausa: set[str]) -> set[str]:
    """English words and names that would pass for Hausa in a legacy font."""
    font = load_pack(parse_language("ha")).rules["legacy_font"]
    table, has_shape = str.maketrans(font["letters"]), regex.compile(font["shape"]).fullmatch
    words = words_with("".join(font["letters"]), data, "en")
    words |= {word.removesuffix("s") for word in words}
    return {word for word in words if word.translate(table) in hausa or has_shape(word.translate(table))}


def write_list(name: str, title: str, code: str, words: set[str]) -> None:
    header = [f"# {title}, listed by training/word_lists.py. Licence: CC BY-SA 4.0.", f"# From {CREDITS[code]}."]
    (BUILT_IN / name).write_text("\n".join([*header, *sorted(words), ""]), "utf-8")
    print(f"{name}: {len(words)} words")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with langid/, dialect/ and real/bayelemabaga/")
    data = parser.parse_args().data
    for code in ("tw", "bm"):
        write_list(f"{code}.words.txt", "Words with ɛ or ɔ", code, words_with("ɛɔ", data, code))
    hausa = hausa_words(data)
    write_list("ha.words.txt", "Words with ɓ, ɗ or ƙ", "ha", hausa)
    write_list("ha.foreign.txt", "English words with q, v or x", "en", english_like_hausa(data, hausa))


if __name__ == "__main__":
    main()
