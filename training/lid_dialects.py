"""Build the model of Twi's dialects: python training/lid_dialects.py DATA [-o FILE]"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
from lid_text import as_fante, mix, pruned, read_bibles, without_marks, words_of

from corpustools.langid.ftz import write_ftz
from corpustools.langid.labels import UNDETERMINED
from corpustools.langid.model import Model, quantize

MODEL_PATH = Path(__file__).parents[1] / "rules" / "tw.dialects.ftz"
GRAMS = 40_000
UNMARKED_SHARE = 0.03
REAL_FANTE_WEIGHT = 60  # which makes its 60 lines a sixth as much as the respelled Bible
UNCHANGED_SHARE = 0.15  # the respelling rules have many exceptions


def read_words(data: Path) -> dict[str, pl.DataFrame]:
    """The counted words of each dialect, and of English, whose words are no evidence for any."""
    lines = pl.read_parquet(data / "langid/train.parquet")
    words = read_bibles(data)
    akuapem, fante = words["tw-akuapem"], words_of(lines.filter(label="aka_fante")["text"], "fat")
    words["fat"] = mix((as_fante(akuapem), 1 - UNCHANGED_SHARE), (akuapem, UNCHANGED_SHARE), (fante, REAL_FANTE_WEIGHT))
    words = {tag: mix((own, 1), (without_marks(own), UNMARKED_SHARE)) for tag, own in words.items()}
    english = words_of(lines.filter(pl.col("label").is_in(["eng", "eng_Latn"]))["text"], "en")
    return words | {UNDETERMINED: english}


def build(words: dict[str, pl.DataFrame]) -> Model:
    """A model in which only n-grams with the very same weights share a row."""
    hashes, weights, _ = pruned(list(words.values()), GRAMS, [0.1 if tag == UNDETERMINED else 1 for tag in words])
    shared, rows = np.unique(quantize(weights.toarray()), axis=0, return_inverse=True)
    return Model(tuple(words), np.ones(len(words), np.int64), hashes, rows.astype(np.int32), shared)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=MODEL_PATH)
    arguments = parser.parse_args()
    model = build(read_words(arguments.data))
    write_ftz(model, arguments.output, latin=len(model.labels))
    print(f"{arguments.output}: {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
