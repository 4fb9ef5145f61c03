"""WMT test sets since 2021."""

from collections.abc import Iterator

from corpustools.io.readers.names import pick_languages
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.records import Record, malformed
from corpustools.io.readers.source import Source
from corpustools.io.readers.text_columns import column_name
from corpustools.io.readers.xml_records import Element, elements


def read(source: Source, options: ReadOptions) -> Iterator[Record]:
    """A row for each segment and each reference of it. `hyp` is machine output, and is left out."""
    for line, document in elements(source, "doc", "dataset", "(src|ref)/@lang", options):
        if isinstance(document, str):
            yield malformed(line, document)
            continue
        versions = list(document.iterchildren("src", "ref"))
        picked = pick_languages([version.get("lang", "") for version in versions], options)
        sources, targets = (
            [version for version in versions if version.get("lang", "") == picked.get(column)] or [None]
            for column in ("source_original", "target_original")
        )
        about = {column_name("docid" if key == "id" else key): value for key, value in document.items()}
        for pair in ((one, other) for one in sources for other in targets):
            about["translator"] = "".join(version.get("translator", "") for version in pair if version is not None)
            segments = [_segments(version) for version in pair]
            for key in segments[0] | segments[1]:
                segment = segments[key not in segments[0]][key]
                texts = ["".join(side[key].itertext()) if key in side else None for side in segments]
                place = {"line": line + segment.sourceline - 1, "segid": key}
                yield {**about, **place, "source_original": texts[0], "target_original": texts[1]}


def _segments(version: Element | None) -> dict[str, Element]:
    segments = [] if version is None else version.iter("seg")
    return {segment.get("id", str(number)): segment for number, segment in enumerate(segments, 1)}
