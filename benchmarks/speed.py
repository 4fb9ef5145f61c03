"""Whole-process times on Europarl beside OpusFilter, and start-up times beside bare imports."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from timing import CORPUSTOOLS, EUROPARL, FR_EN, median_of, read_europarl, show, time_clean, write_tsv

_LEAN = [
    "Length",
    "LengthRatio",
    "LongWord",
    "HtmlTag",
    "CharacterScore",
    "TerminalPunctuation",
    "NonZeroNumerals",
    "Cld2",
]
_PARAMETERS = {"CharacterScore": {"scripts": ["Latin", "Latin"]}, "Cld2": {"languages": ["fr", "en"]}}


def opusfilter_configuration(filters: list[str]) -> dict:
    """Spaces, duplicates, then filters, on both cores. JSON is YAML too."""

    def step(kind: str, given: str, made: str, **parameters: list) -> dict:
        files = {"inputs": [f"{given}.fr", f"{given}.en"], "outputs": [f"{made}.fr", f"{made}.en"]}
        return {"type": kind, "parameters": files | parameters}

    steps = [
        step("preprocess", "in", "spaced", preprocessors=[{"WhitespaceNormalizer": {}}]),
        step("remove_duplicates", "spaced", "unique"),
        step("filter", "unique", "kept", filters=[{f"{name}Filter": _PARAMETERS.get(name, {})} for name in filters]),
    ]
    return {"common": {"output_directory": ".", "default_n_jobs": 2}, "steps": steps}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--opusfilter", type=Path, help="the opusfilter program, from a venv of its own")
    arguments = parser.parse_args()
    rows = read_europarl(arguments.data)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        small = [scratch / "small.tsv", *FR_EN, "--adequacy", "lexical"]
        write_tsv(rows[5000:5100], small[0])
        time_clean(small, scratch)  # compiles the loops
        show("import typer", median_of(9, [sys.executable, "-c", "import typer"]))
        show("corpustools --help", median_of(9, [*CORPUSTOOLS, "--help"]))
        show("import polars, numba", median_of(5, [sys.executable, "-c", "import polars, numba"]))
        show("100 rows, --adequacy lexical", time_clean(small, scratch, 5))

        if arguments.opusfilter:
            for column, code in enumerate(["fr", "en"]):
                write_tsv(rows[:, [column]], scratch / f"in.{code}")
            for name, filters, runs in [("lean", _LEAN, 3), ("full", [*_LEAN[:-1], "Repetition", _LEAN[-1]], 1)]:
                (scratch / "peer.yaml").write_text(json.dumps(opusfilter_configuration(filters)))
                command = [arguments.opusfilter.absolute(), "--overwrite", "peer.yaml"]
                show(f"Europarl, OpusFilter {name}", median_of(runs, command, cwd=scratch))
        for mode, runs in [("off", 5), ("lexical", 3), ("auto", 1)]:
            cost = time_clean([arguments.data / EUROPARL, *FR_EN, "--adequacy", mode], scratch, runs)
            show(f"Europarl, --adequacy {mode}", cost)


if __name__ == "__main__":
    main()
