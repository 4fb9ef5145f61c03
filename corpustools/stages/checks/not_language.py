"""Text that is not language: URLs, file names, code, digits and ruled lines."""

import polars as pl

from corpustools.stages.stage import Batch, Decisions, Limits, Reason, RowStage, Scores
from corpustools.text.scan import Scan

_LETTER = r"[\p{L}\p{M}]"
# A URL, address, file name, path, identifier or measure. ASCII only, so that it ends where Chinese or Thai begins.
_TECHNICAL = (
    r"[!-~]*(?:://|www\.|[0-9A-Za-z]@[A-Za-z]|[0-9A-Za-z][_=\\][0-9A-Za-z]|[0-9][A-Za-z]+[0-9]"
    r"|[0-9A-Za-z]\.(?i:jpe?g|png|gif|svg|pdf|docx?|xlsx?|html?|php|aspx?|js|css|xml|txt|zip|exe|mp[34]|com|org|net)"
    r"(?-u:\b))[!-~]*|(?:^| )(?:/[A-Za-z][!-.0-~]*){2,}|[A-Z]*[0-9](?:[0-9 .,:/-]*[0-9])?[A-Z]*(?-u:\b)"
    r"|\p{N}+"
)
_CODE_SIGNS = (
    r"[A-Za-z]\(\)",
    r"\)\s*\{",
    r"[A-Za-z]\([^()]*\);",
    r"[A-Za-z]\.[A-Za-z]+\(",
    r"[A-Za-z]\[\w+\]",
    r";\s*\}",
    r"[!=+]=|=>|&&|\|\||\+\+[);]|\$\(",
    r"\{\s*[\"']?[\w-]+[\"']?\s*:",
    r"(?:var|let|const|int) \w+ ?=",
    r"=[^=]*;$",
    r"[;{}]$",
)
_PLAIN_WORDS_PER_CODE_SIGN = 3


class NotLanguage(RowStage):
    writes = ("_word_share",)
    reasons = (Reason("not_language", "A side is a URL, code, a file name, digits or a ruled line.", limit=0.3),)

    def measure(self, batch: Batch) -> Scores:
        shares = [_word_share(batch.rows[side], scan) for side, scan in batch.scans.items()]
        return {"_word_share": pl.min_horizontal(shares)}

    def decide(self, limits: Limits) -> Decisions:
        return {"not_language": (pl.col("_word_share") < limits["not_language"]) | (pl.col("_word_share") == 0)}


def _word_share(texts: pl.Series, scan: Scan) -> pl.Series:
    """The share of a text that is words: 0 for code, and 1 for plain prose. A URL or number weighs as one character."""
    mostly_letters = scan.count(_LETTER) >= 0.7 * scan.lengths
    has_several_words = scan.words.offsets[1:] - scan.words.offsets[:-1] > 5
    doubtful = pl.Series(~(mostly_letters & has_several_words) | (scan.count(r"[/_={}@\\]") > 0)).arg_true()

    text = pl.col("text")
    reduced = text.str.replace_all(_TECHNICAL, "0").str.replace_all(r"[\p{P}\p{S}]+", ".")
    letters = reduced.str.count_matches(_LETTER)
    signs = pl.sum_horizontal(text.str.contains(sign) for sign in _CODE_SIGNS)
    is_code = (signs >= 2) & (text.str.count_matches(r"\p{L}{2,} ") <= _PLAIN_WORDS_PER_CODE_SIGN * signs)

    share = pl.when(is_code | (letters == 0)).then(0.0).otherwise(letters / reduced.str.count_matches(r"\S"))
    found = pl.LazyFrame({"text": texts.gather(doubtful)}).select(share).collect().to_series()
    return pl.repeat(1.0, len(texts), eager=True).scatter(doubtful, found)
