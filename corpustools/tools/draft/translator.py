"""A seq2seq model from the Hub or a folder, told in its own way which languages to translate between."""

import hashlib
import re
import sqlite3
from collections.abc import Set
from contextlib import closing
from pathlib import Path
from typing import Any

import langcodes
import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from corpustools.core.errors import InputError
from corpustools.core.progress import log, track
from corpustools.languages.tags import Language, closeness, model_code, parse_language

_LANGUAGE_TOKEN = re.compile(r"[a-z]{2,3}_([A-Z][a-z]{3}|[A-Z]{2})")  # NLLB's twi_Latn, mBART's fr_XX
_TARGET_MARK = re.compile(r">>([\w-]+)<<|<2([\w-]+)>")  # OPUS-MT's and MADLAD's
_USUAL_POSITIONS = 512
_WAY_OUT = "Choose another --model, or give its own codes with --model-codes SRC TGT."


class Translator:
    def __init__(
        self,
        model: str,
        languages: tuple[Language, Language],
        beams: int = 4,
        device: str = "cpu",
        prefix: str | None = None,
        codes: tuple[str, str] | None = None,
    ) -> None:
        folder = Path(model).expanduser()
        self.name = folder.resolve().name if folder.is_dir() else model  # it is published, so it is never a path
        self._tokenizer, self._model = _load(str(folder) if folder.is_dir() else model, device)
        self._languages, self._codes = languages, codes
        self._generation: dict[str, Any] = {"num_beams": beams, "do_sample": False, "num_return_sequences": 1}
        told_by_tokens = self._set_language_tokens()
        self._prefix = prefix if prefix is not None else "" if told_by_tokens else self._usual_prefix()
        self._positions: int = getattr(self._model.config, "max_position_embeddings", _USUAL_POSITIONS)

        weights = [tensor.flatten()[:16].tolist() for tensor in self._model.parameters()]
        recipe = (weights, self._tokenizer(self._prefix).input_ids, self._generation)
        self.recipe = hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]  # what a draft depends on

    def translate(self, sentences: list[str]) -> list[str]:
        """Each one's draft. It is empty where the model could not read, or did not finish, the whole sentence."""
        encoded = self._tokenizer([self._prefix + sentence for sentence in sentences], verbose=False).input_ids
        fitting = {index: ids for index, ids in enumerate(encoded) if len(ids) <= self._positions}
        drafts = [""] * len(sentences)
        if fitting:
            batch = self._tokenizer.pad({"input_ids": [*fitting.values()]}, return_tensors="pt").to(self._model.device)
            limit = min(4 * batch.input_ids.shape[1] + 32, self._positions)
            with torch.inference_mode():
                written = self._model.generate(**batch, **self._generation, max_length=limit, max_new_tokens=None)
            for index, ids in zip(fitting, written.tolist(), strict=True):
                # At the limit, some models are made to end.
                if self._tokenizer.eos_token_id in ids[1 : limit - 1]:
                    drafts[index] = " ".join(self._tokenizer.decode(ids, skip_special_tokens=True).split())
        return drafts

    def _code(self, side: int, known: dict[str, Any]) -> str:
        """The model's own code for the source (0) or the target (1): twi_Latn for tw, or fr_XX for fr."""
        if self._codes is None:
            language = self._languages[side]
            if code := model_code(known, language):
                return code
            raise InputError(f"{self.name} has no code for {language.name} ({language.tag}). {_WAY_OUT}")
        if self._codes[side] not in known:
            raise InputError(
                f"--model-codes: {self.name} has no {self._codes[side]!r}. It has: {', '.join(sorted(known))}."
            )
        return self._codes[side]

    def _require_language(self, declared: str | None, language: Language, direction: str) -> None:
        """Refuse a model that was made for one other language. A family's code, such as roa, says nothing."""
        if declared and langcodes.tag_is_valid(declared):
            its = parse_language(declared)
            if not closeness(its, language) and "language" not in its.name.lower():
                raise InputError(f"{self.name} translates {direction} {its.name}, not {language.name}. {_WAY_OUT}")

    def _set_language_tokens(self) -> bool:
        """M2M100, NLLB and mBART-50 mark the source with one token, and start the target with another."""
        tokenizer = self._tokenizer
        if not hasattr(tokenizer, "src_lang"):
            return False
        added = {token: id for token, id in tokenizer.get_added_vocab().items() if _LANGUAGE_TOKEN.fullmatch(token)}
        ids = getattr(tokenizer, "lang_code_to_id", {}) | added
        tokenizer.src_lang = self._code(0, ids)
        self._generation["forced_bos_token_id"] = ids[self._code(1, ids)]
        return True

    def _usual_prefix(self) -> str:
        """Multilingual OPUS-MT models take the target's mark before the text, and T5 takes an instruction."""
        source, target = self._languages
        marks = {
            mark[1] or mark[2]: mark[0] for mark in map(_TARGET_MARK.fullmatch, self._tokenizer.get_vocab()) if mark
        }
        declared = [getattr(self._tokenizer, name, None) for name in ("source_lang", "target_lang")]
        if self._codes is None:
            self._require_language(declared[0], source, "from")
            self._require_language(None if marks else declared[1], target, "into")
        if marks:
            return f"{marks[self._code(1, marks)]} "
        tasks = getattr(self._model.config, "task_specific_params", None) or {}
        pairs = {
            name.removeprefix("translation_"): task for name, task in tasks.items() if name.startswith("translation_")
        }
        wanted = "_to_".join(self._codes or (source.code, target.code))
        if pairs and wanted not in pairs:
            raise InputError(
                f"{self.name} translates {', '.join(pairs).replace('_', ' ')}, and not {source.name} to {target.name}. "
                "Choose another --model, or give the instruction that it was tuned on with --prefix."
            )
        if not pairs and not any(declared):
            log.warning(
                f"{self.name} names no languages, so it gets the bare text. If it needs an instruction, give --prefix."
            )
        return str(pairs.get(wanted, {}).get("prefix", ""))


def translate_once(sentences: Set[str], translator: Translator, batch_size: int, out: Path) -> dict[str, str]:
    """Each sentence's draft. Each batch is saved beside `out` as it ends, so that no sentence is translated twice."""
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
                    rows = [(translator.recipe, sentence, drafts[sentence]) for sentence in batch]
                    with db:
                        db.executemany("INSERT INTO drafts VALUES (?, ?, ?)", rows)
                    advance(len(batch))
            return drafts
    except sqlite3.DatabaseError as error:
        raise InputError(
            f"{path}: cannot keep the drafts: {error}. Make room on the disk, or delete it to start anew."
        ) from None


def _load(model: str, device: str) -> tuple[Any, Any]:
    try:
        network = AutoModelForSeq2SeqLM.from_pretrained(model, trust_remote_code=False)
        tokenizer = AutoTokenizer.from_pretrained(model, trust_remote_code=False)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InputError(
            f"Cannot load the model {model}: {cause}. "
            "Give the Hub name of a seq2seq translation model, or a folder that holds one."
        ) from error
    try:
        return tokenizer, network.to(device)
    except (RuntimeError, AssertionError) as error:
        raise InputError(f"--device {device}: {error}. Leave it out to use the CPU.") from error
