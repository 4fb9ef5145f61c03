"""Why a row is rejected. Each name is also a check that `--skip` turns off."""

REASONS = {
    "malformed": "The record could not be read as a pair: a column is missing, or its syntax is broken.",
    "bad_encoding": "The record holds bytes that are not text in the file's encoding.",
    "header": "The row is a title or names the columns, or may well do so.",
    "hidden_row": "The row is hidden in its spreadsheet.",
    "empty": "A side has no text.",
    "markup_only": "A side holds only tags, emoji or control characters.",
    "too_long": "A side is far longer than any sentence.",
    "lost_letters": "Letters were saved as question marks or replacement characters, and cannot be brought back.",
    "placeholder": "A side is a spreadsheet's or a program's mark for a missing value, such as #N/A.",
    "not_language": "A side is a URL, code, a file name, digits or a ruled line.",
    "untranslated": "The target is a copy of the source.",
    "both_languages": "One side holds the other side's text as well as its own.",
    "wrong_script": "A side is written in another script than its language uses.",
    "repetition": "A side repeats a word or phrase over and over, and the other does not.",
    "wrong_language": "A side is clearly in another language.",
    "wrong_dialect": "A side is clearly in another dialect than the one asked for.",
    "contact_details": "A side holds an e-mail address or a phone number.",
    "length_mismatch": "One side is much longer than the other, by this corpus's own standard.",
    "boilerplate": "The line stands on many of a site's pages, as bylines and share prompts do.",
    "duplicate_article": "The line belongs to an article that nearly repeats an earlier one.",
    "duplicate": "An earlier row has the same text.",
    "near_duplicate": "An earlier row differs only in case, spacing, punctuation or like-sounding letters.",
    "shifted": "The row lies in a stretch where one side has slipped by some lines.",
    "unpaired": "Realigning a shifted stretch left this line without a partner, or joined it to a neighbour.",
    "not_translation": "The two sides do not say the same thing.",
    "partial_translation": "One side translates only a part of the other.",
    "not_among_best": "The pair scores lower than those that --keep-best asked for.",
    "excluded": "A side is a sentence of a benchmark given with --exclude.",
    "split_overlap": "A side also stands in another split.",
    "doubtful_held_out": "The row's document is in test or validation, which take only confident pairs.",
    "reviewer_rejected": "A reviewer rejected the pair.",
}

# These rows have no usable text, or were rejected on request, so there is no check to turn off.
UNSKIPPABLE = (
    "malformed",
    "bad_encoding",
    "empty",
    "markup_only",
    "unpaired",
    "not_among_best",
    "excluded",
    "reviewer_rejected",
)

# The checks' default limits, which `--limit` changes.
LIMITS = {
    "too_long": 3000,  # characters in a side
    "not_language": 0.3,  # the least share of a side that is words
    "untranslated": 3,  # the most words of a name, which may be the same on both sides
    "wrong_script": 0.15,  # the least share of a side's letters that are in its language's script
    "repetition": 3,  # times in a row that a phrase is said
    "wrong_dialect": 5,  # nats of evidence against the dialect asked for
    "length_mismatch": 2.5,  # times longer than the corpus's ratio predicts
    "boilerplate": 3,  # pages of one site that hold a line
    "duplicate_article": 0.6,  # the share of an article that stood in one earlier article
    "doubtful_held_out": 0.9,  # the adequacy that test and validation ask for
}

# Repairs of a whole row. Those of one text are in `text.repair`.
SWAP = "swapped_sides"
REALIGN = "realigned"
ROW_REPAIRS = {
    SWAP: "The source and the target stood in each other's place.",
    REALIGN: "The target was taken from a nearby line, where one side had slipped.",
}
