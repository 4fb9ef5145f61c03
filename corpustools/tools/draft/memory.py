"""Drafts are kept beside the output as each batch ends, so that no sentence is translated twice."""

import sqlite3
from collections.abc import Set
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from corpustools.core.errors import InputError
from corpustools.core.progress import log, track

if TYPE_CHECKING:
    from corpustools.tools.draft.translator import Translator


def translate_once(sentences: Set[str], translator: "Translator", batch_size: int, out: Path) -> dict[str, str]:
    """Each sentence's draft, which is empty where the model failed."""
    path = out.with_name(f".{out.name}.drafts")
    try:
        with closing(sqlite3.connect(path, timeout=30)) as db:
            db.execute("CREATE TABLE IF NOT EXISTS drafts (recipe TEXT, source TEXT, target TEXT)")
            drafts = dict(db.execute("SELECT source, target FROM drafts WHERE recipe = ?", (translator.recipe,)))
            # Like lengths waste no padding, and a resumed run forms the same batches as an unbroken one.
            left = sorted(sentences - drafts.keys(), key=lambda text: (len(text), text))
            if len(left) < len(sentences):
                log.info(f"{len(sentences) - len(left):,} of {len(sentences):,} sentences were drafted before.")
            with track("Drafting", len(left)) as advance:
                for start in range(0, len(left), batch_size):
                    batch = left[start : start + batch_size]
                    drafts |= zip(batch, translator.translate(batch), strict=True)
                    with db:
                        db.executemany(
                            "INSERT INTO drafts VALUES (?, ?, ?)", [(translator.recipe, it, drafts[it]) for it in batch]
                        )
                    advance(len(batch))
            return drafts
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"{path}: cannot keep the drafts: {error}. Make room on the disk, or delete it to start anew."
        ) from None
