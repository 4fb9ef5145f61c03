import json
import random

import polars as pl
import pytest


@pytest.fixture(scope="session")
def invented():
    """Parallel text in two made-up languages, with Zipf's law, dropped words and loose word order."""

    def make(count, seed=0, spaced=True, in_order=False):
        coin = random.Random(1)

        def word(letters):
            return "".join(coin.choice(letters) + coin.choice("aeiou") for _ in range(coin.randint(1, 4)))

        source_words = [word("bdgklmn") for _ in range(1200)]
        han = ["".join(chr(0x4E00 + coin.randrange(1500)) for _ in range(2)) for _ in source_words]
        target_words = [word("fprstvz") for _ in source_words] if spaced else han
        weights = [1 / (rank + 3) for rank in range(len(source_words))]
        coin.seed(seed)
        pairs = []
        for _ in range(count):
            meaning = coin.choices(range(len(source_words)), weights, k=coin.randint(7, 22))
            order = sorted(range(len(meaning)), key=lambda place: place + coin.uniform(0, 3))
            kept = [target_words[meaning[place]] for place in order if coin.random() > 0.08]
            kept = [target_words[number] for number in meaning] if in_order else kept
            source = " ".join(source_words[number] for number in meaning)
            pairs.append((source + ".", " ".join(kept) + "." if spaced else "".join(kept) + "。"))
        return pairs

    return make


@pytest.fixture
def judge(ledger_of, tmp_path):
    """The ledger and the adequacy findings of a run on pairs in languages that no model knows."""

    def run(pairs, out=tmp_path / "out", **options):
        ledger = ledger_of(pairs, out, **{"src": "qaa", "tgt": "qab", "adequacy": "auto"} | options)
        findings = json.loads((out / "audit/summary.json").read_text("utf-8"))["adequacy"]
        return ledger.with_columns(pl.col("reason").cast(pl.String)), findings

    return run
