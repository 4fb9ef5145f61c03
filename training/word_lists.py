"""Rebuild rules/tw.words.txt and rules/bm.words.txt, which confirm that `s3` is sɛ and `k)` is kɔ.

python training/word_lists.py DATA
"""

import argparse
from pathlib import Path

import polars as pl

from corpustools.languages.packs import BUILT_IN, load_pack
from corpustools.languages.tags import parse_language
from corpustools.text.repair import repair

CREDITS = {
    "tw": "Biblica's open Akuapem and Asante Twi Bibles and FLORES-200 (CC BY-SA 4.0), AfriSenti (CC BY 4.0)"
    " and Injongo (Apache-2.0)",
    "bm": "Bayelemabaga (RobotsMali) and FLORES-200 (CC BY-SA 4.0)",
}
LABELS = {"tw": ["twi", "twi_Latn", "aka_Latn"], "bm": ["bam_Latn"]}


def training_text(data: Path, code: str) -> pl.Series:
    lines = pl.read_parquet(data / "langid/train.parquet").filter(pl.col("label").is_in(LABELS[code]))["text"]
    if code == "tw":
        return lines.append(pl.read_parquet(data / "dialect/train.parquet")["text"])
    return lines.append(pl.Series((data / "real/bayelemabaga/train.bam").read_text("utf-8").split("\n")))


def words_with_open_vowels(texts: pl.Series, code: str) -> list[str]:
    repaired = repair(texts, load_pack(parse_language(code)), skip=["stand_ins"])["text"]
    words = repaired.str.to_lowercase().str.extract_all(r"[\p{Ll}\p{M}]+").explode()
    return sorted(set(words.filter(words.str.contains("[ɛɔ]"))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with langid/, dialect/ and real/bayelemabaga/")
    data = parser.parse_args().data
    for code, credit in CREDITS.items():
        words = words_with_open_vowels(training_text(data, code), code)
        header = ["# Words with ɛ or ɔ, listed by training/word_lists.py. Licence: CC BY-SA 4.0.", f"# From {credit}."]
        (BUILT_IN / f"{code}.words.txt").write_text("\n".join([*header, *words, ""]), "utf-8")
        print(f"{code}: {len(words)} words")


if __name__ == "__main__":
    main()
