"""How much of a known text comes back from PDF and docx, and how well retimed subtitles are paired.

    python benchmarks/documents.py DATA [print|subtitles]

`print` needs LibreOffice with its English and French hyphenation, and the fonts Charis SIL and Abyssinica SIL.
"""

import gzip
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

import polars as pl
import pysubs2

from corpustools.core.errors import InputError
from corpustools.io.readers import read, read_document
from corpustools.io.readers.read_options import ReadOptions
from corpustools.text.sentences import split_sentences

SENTENCES = 600
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {"office": "office", "style": "style", "text": "text", "fo": "xsl-fo-compatible"}.items()
)
BOOK = """<?xml version="1.0" encoding="UTF-8"?>
<office:document {namespaces} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Body" style:family="paragraph">
<style:paragraph-properties fo:text-align="{alignment}" fo:text-indent="0.5cm"/>
<style:text-properties fo:font-family="{font}" fo:font-size="10pt" fo:language="{language}" fo:country="{country}"
 fo:hyphenate="{hyphenate}"/></style:style></office:styles>
<office:automatic-styles><style:page-layout style:name="Page">
<style:page-layout-properties fo:page-width="17cm" fo:page-height="24cm" fo:margin="2cm">
<style:columns fo:column-count="{columns}" fo:column-gap="0.6cm"/></style:page-layout-properties>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">
<style:header><text:p text:style-name="Body">News of the year</text:p></style:header>
<style:footer><text:p text:style-name="Body"><text:page-number/></text:p></style:footer>
</style:master-page></office:master-styles>
<office:body><office:text>{body}</office:text></office:body></office:document>"""


def news(data: Path, language: str) -> list[list[str]]:
    """NTREX-128's first pairs of English and a language."""
    with gzip.open(data / "clean" / f"ntrex.en-{language}.tsv.gz", "rt", encoding="utf-8") as lines:
        return [[" ".join(cell.split()) for cell in line.split("\t")[:2]] for line in lines][1 : SENTENCES + 1]


def printed(data: Path, folder: Path) -> None:
    print("language, layout, format: sentences that come back exactly")
    for language, country in {"en": "US", "fr": "FR", "yo": "NG", "am": "ET"}.items():
        texts = [pair[language != "en"] for pair in news(data, "fr" if language == "en" else language)]
        paragraphs = [" ".join(texts[at : at + 4]) for at in range(0, len(texts), 4)]
        options = ReadOptions(language)
        pack = options.packs["source"]
        wanted = Counter(split_sentences("\n".join(paragraphs), pack))
        for columns, format in ((1, "docx"), (1, "pdf"), (2, "pdf")):
            book = BOOK.format(
                namespaces=NAMESPACES,
                font="Abyssinica SIL" if language == "am" else "Charis SIL",
                language=language,
                country=country,
                columns=columns,
                alignment="justify" if columns == 2 else "start",
                hyphenate=str(columns == 2).lower(),
                body="".join(f'<text:p text:style-name="Body">{escape(text)}</text:p>' for text in paragraphs),
            )
            (path := folder / f"{language}{columns}.fodt").write_text(book, encoding="utf-8")
            command = ["soffice", "--headless", "--convert-to", format, "--outdir", folder, path]
            subprocess.run(command, check=True, capture_output=True)
            found = Counter(read_document(path.with_suffix(f".{format}"), pack, options, "sentences"))
            print(f"{language}, {columns} columns, {format}: {(found & wanted).total() / wanted.total():.1%}")


def film(texts: list[str], times: list[tuple[float, float]], speed: float, offsets: list[float], seed: int) -> str:
    """Each sentence in cues of a random length, whose times are off by 0.15 seconds on average."""
    chance, subtitles = random.Random(seed), pysubs2.SSAFile()
    for at, (text, (start, end)) in enumerate(zip(texts, times, strict=True)):
        words, size = text.split(), chance.randint(6, 14)
        for first in range(0, len(words), size):
            shares = (first / len(words), min(1, (first + size) / len(words)))
            offset = offsets[at * len(offsets) // len(texts)]
            moments = ((start + (end - start) * it + chance.gauss(0, 0.19)) * speed + offset for it in shares)
            shown, hidden = (round(1000 * moment) for moment in moments)
            subtitles.append(pysubs2.SSAEvent(shown, hidden, text=" ".join(words[first : first + size])))
    return subtitles.to_string("srt")


def retimed(data: Path, folder: Path) -> None:
    pairs, chance = news(data, "fr"), random.Random(0)

    def timetable() -> list[tuple[float, float]]:
        times, now = [], 60.0
        for english, _ in pairs:
            times.append((now, now + 1 + len(english) / chance.uniform(14, 20)))
            now = times[-1][1] + 0.1 + chance.expovariate(1)
        return times

    times, files = timetable(), [folder / "film.en.srt", folder / "film.fr.srt"]
    english, french = map(list, zip(*pairs, strict=True))
    files[0].write_text(film(english, times, 1, [0], 1), encoding="utf-8")
    cases = {
        "one clock": (times, 1, [0]),
        "another frame rate and an offset": (times, 25 / 23.976, [-17.3]),
        "those and two breaks": (times, 25 / 23.976, [4, 49, 140]),
        "another film": (timetable(), 1, [0]),
    }
    print("case: sentences that stand in one row with their translation; rows with one side")
    for name, case in cases.items():
        files[1].write_text(film(french, *case, seed=2), encoding="utf-8")
        try:
            rows = pl.concat(read(files, ReadOptions("en", "fr"))).select("source_original", "target_original").rows()
        except InputError:
            print(f"{name}: refused")
            continue
        right = sum(any(one[:25] in first and other[:25] in second for first, second in rows) for one, other in pairs)
        print(f"{name}: {right / len(pairs):.1%}; {sum(not all(row) for row in rows)} of {len(rows)}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for part in sys.argv[2:] or ["print", "subtitles"]:
            {"print": printed, "subtitles": retimed}[part](Path(sys.argv[1]), Path(scratch))
