"""Which module reads each format."""

from importlib import import_module
from types import ModuleType

_READERS = {
    "tsv": "delimited",
    "csv": "delimited",
    "text": "plain",
    "json": "json_records",
    "jsonl": "json_records",
    "parquet": "parquet",
    "out": "parquet",
    "xlsx": "spreadsheet",
    "tmx": "tmx",
    "sgm": "wmt_sgm",
    "wmt-xml": "wmt_xml",
    "europarl": "europarl",
    "html": "pages",
    "warc": "warc",
}


def reader_of(format: str) -> ModuleType:
    """It has `read`, and `read_pair` if a file holds one side. It is imported only now, with its libraries."""
    return import_module(f"corpustools.io.readers.{_READERS[format]}")
