"""Build the model of Twi's dialects: python training/lid_dialects.py DATA [-o FILE]"""

import argparse
from pathlib import Path

import polars as pl
from lid_text import as_fante, at_most, mix, read_bibles, repaired, without_marks, words_of

from corpustools.models.langid.dialect_labeller import DialectLabeller, DialectParameters
from corpustools.models.langid.labels import UNDETERMINED
from corpustools.models.langid.markers import learn_markers
from corpustools.models.langid.ngram_model import SUFFIX, NgramModel

MODEL_PATH = Path(__file__).parents[1] / "rules" / f"tw.dialects{SUFFIX}"
UNMARKED_SHARE = 0.03
REAL_FANTE_WEIGHT = 60  # which makes its 60 lines about a sixth of the respelled Bible
UNCHANGED_SHARE = 0.15  # the respelling rules have many exceptions
MODERN_WORDS = 30_000
SURE_MARGIN = 5


def build(data: Path) -> NgramModel:
    """Learn from the Bibles, and again with the modern lines that this labels surely, to dilute their style."""
    lines = pl.read_parquet(data / "langid/train.parquet")
    bibles = read_bibles(data)
    is_twi = pl.col("label").is_in(["aka_Latn", "twi_Latn", "twi"]) & (pl.col("collection") != "afrisenti")
    modern = repaired(lines.filter(is_twi)["text"], "tw")
    tags = DialectLabeller(learn(bibles, lines), DialectParameters(margin=SURE_MARGIN)).label(modern)["dialect"]
    more = {tag: at_most(words_of(modern.filter(tags == tag), "tw"), MODERN_WORDS) for tag in bibles}
    return learn({tag: mix((bibles[tag], 1), more[tag]) for tag in bibles}, lines)


def learn(twi: dict[str, pl.DataFrame], lines: pl.DataFrame) -> NgramModel:
    """From the words of Twi's dialects, with Fante, and with English, whose words are no evidence for any."""
    akuapem, real = twi["tw-akuapem"], words_of(lines.filter(label="aka_fante")["text"], "fat")
    fante = mix((as_fante(akuapem), 1 - UNCHANGED_SHARE), (akuapem, UNCHANGED_SHARE), (real, REAL_FANTE_WEIGHT))
    words = {tag: mix((own, 1), (without_marks(own), UNMARKED_SHARE)) for tag, own in (twi | {"fat": fante}).items()}
    english = words_of(lines.filter(pl.col("label").is_in(["eng", "eng_Latn"]))["text"], "en")
    return learn_markers(words | {UNDETERMINED: english})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=MODEL_PATH)
    arguments = parser.parse_args()
    model = build(arguments.data)
    model.save(arguments.output)
    print(f"{arguments.output}: {len(model.hashes):,} n-grams, {arguments.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
