"""A user's fastText model, such as GlotLID or lid.176, run by fastText."""

import struct
from pathlib import Path

import fasttext
import langcodes
import numpy as np
import polars as pl
from numpy.typing import NDArray

from corpustools.core.errors import InputError
from corpustools.models.langid.labels import UNDETERMINED, LabelMask, Labels
from corpustools.text.scan import UNSPACED, Scan

_RIVALS = 5
# Such models are overconfident on names and short lines, so it takes some uncapitalized words to trust them.
# These limits are chosen by design, since they must suit any model.
_LEAST_WORDS, _SURE, _RULED_OUT = 4, 0.7, 0.01
_PLAIN_WORD = rf"{UNSPACED}|\b[\p{{Ll}}\p{{Lo}}]"
_ADDRESS = r"\S*(?:://|www\.|@)\S*"


class ExternalIdentifier:
    """An `Identifier`. Labels are read as ISO 639 codes, with or without a script: __label__en, __label__twi_Latn."""

    def __init__(self, path: Path) -> None:
        way_out = "Give a supervised fastText model (.bin or .ftz) whose labels are language codes."
        if not _is_whole_classifier(path):
            raise InputError(f"--lid-model {path} is cut short, or is not a fastText classifier. {way_out}")
        self._model = fasttext.load_model(str(path))
        self._places = {label: place for place, label in enumerate(self._model.labels)}
        self.labels = Labels([_tag_of(label) for label in self._places])
        if (self.labels.codes == UNDETERMINED).mean() > 0.5:
            raise InputError(f"--lid-model {path} has labels such as {self._model.labels[0]}. {way_out}")

    def guess(self, texts: pl.Series) -> pl.DataFrame:
        places, chances = self._predict(texts)
        families = self.labels.families[places]
        confidence = chances.sum(axis=1, where=families == families[:, :1]).clip(max=1)
        return pl.DataFrame({"language": pl.Series(self.labels.codes).gather(places[:, 0]), "confidence": confidence})

    def verify(self, texts: pl.Series, scan: Scan, own: LabelMask, other: LabelMask) -> pl.DataFrame:
        """These models judge whole lines, so they measure no foreign share."""
        texts = texts.fill_null("").str.replace_all(_ADDRESS, "")
        places, chances = self._predict(texts)
        as_own, as_other = ((chances * labels[places]).sum(axis=1) for labels in (own, other))
        best = places[:, 0]
        is_clear = (texts.str.count_matches(_PLAIN_WORD) >= _LEAST_WORDS).to_numpy() & (as_own < _RULED_OUT)
        is_wrong = is_clear & (chances[:, 0] >= _SURE) & (self.labels.codes != UNDETERMINED)[best] & own.any()
        return pl.select(
            found=pl.when(pl.Series(is_wrong)).then(pl.Series(self.labels.codes).gather(best)),
            reads_as_other=pl.Series(is_clear & ((as_other >= _SURE) | ~other.any())),
            foreign_share=pl.lit(None, pl.Float32),
        )

    def _predict(self, texts: pl.Series) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Each text's likeliest labels and their probabilities, best first."""
        places, chances = np.zeros((len(texts), _RIVALS), np.int64), np.zeros((len(texts), _RIVALS), np.float32)
        predicted = self._model.predict(texts.str.replace_all("\n", " ").to_list(), k=_RIVALS)
        for row, (labels, probabilities) in enumerate(zip(*predicted, strict=True)):
            places[row, : len(labels)] = [self._places[label] for label in labels]
            chances[row, : len(labels)] = probabilities
        return places, chances


def _is_whole_classifier(path: Path) -> bool:
    """Whether the file ends in a whole output matrix. Given less, fastText crashes, hangs or predicts wrongly."""
    with path.open("rb") as file:
        dimension, labels = struct.unpack("<8xi60xi", file.read(76).ljust(76, b"\0"))
        # The sizes that head a plain matrix, a quantized one's codebook or its norms' codebook, and the bytes after.
        for sizes, following in (
            (struct.pack("<2q", labels, dimension), 4 * labels * dimension),
            (struct.pack("<i", dimension), 12 + 1024 * dimension),
            (struct.pack("<4i", 1, 1, 1, 1), 1024),
        ):
            file.seek(np.clip(path.stat().st_size - following - len(sizes), 0, path.stat().st_size))
            if labels and file.read(len(sizes)) == sizes:
                return True
    return False


def _tag_of(label: str) -> str:
    name = label.removeprefix("__label__")
    if not langcodes.tag_is_valid(name):
        return UNDETERMINED
    language = langcodes.Language.get(name)
    if language.language in (None, "zxx"):
        return UNDETERMINED
    return f"{language.language}-{language.script}" if language.script else str(language.language)
