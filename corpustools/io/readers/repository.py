"""The data files of a folder or a Hub dataset: all of them, those of an earlier OUT, or those that its card lists."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from corpustools.core.errors import InputError
from corpustools.core.layout import SUMMARY
from corpustools.core.ledger import SPLITS
from corpustools.core.pairs import PAIRS, pair_folders
from corpustools.core.progress import log
from corpustools.io.readers.path_languages import fit_of, in_other_languages, words_in
from corpustools.io.readers.read_options import ReadOptions
from corpustools.io.readers.source import Source, UnreadableError, local_file

Files = dict[str, str | None]  # each file's path in the folder, with the split that the card gives it

NOT_DATA = re.compile(
    r"(^|/)(\.[^/]|__MACOSX/|~\$)"
    r"|(^|/)(readme|licen[cs]e|copying|citation|dataset_\w+\.json|thumbs\.db|langids|metadata_dev(test)?)(\.\w+)?$"
    r"|\.(ids|scores|md|toml|ya?ml|py|sh|css|js|svg)$|_files/[^/]*$",
    re.IGNORECASE,
)
# As `clean` writes them.
_SHARD = re.compile(rf"(?:{PAIRS}/(?P<pair>[^/]+)/)?data/default/(?P<split>{'|'.join(SPLITS)})-\d+\.parquet")
_CONVERTED = re.compile(r"([^/]+)/(?:partial-)?([^/]+)/\d{4}\.parquet")  # the Hub's refs/convert/parquet


def download(address: str, options: ReadOptions) -> Iterator[Source]:
    """Fetch the run's languages from `hf://datasets/OWNER/NAME[@REVISION][/PATH]` into the Hub's cache."""
    import httpx2
    from huggingface_hub import errors, get_cached_repo_tree, snapshot_download

    parts = re.fullmatch(r"hf://?datasets/([^/]+/[^/@]+)(?:@(refs/\w+/\w+|[^/]+))?/?(.*?)/?", address)
    if parts is None or ".." in parts[3].split("/"):
        raise InputError(f"{address} is not a dataset's address. Write it as hf://datasets/OWNER/NAME/PATH.")
    repository, revision, path = parts[1], parts[2] and unquote(parts[2]), parts[3]
    try:
        card = ["README.md", ".gitattributes"]  # every repository has the second, so its snapshot is never empty
        folder = Path(snapshot_download(repository, repo_type="dataset", revision=revision, allow_patterns=card))
        commit = folder.name
        names = sorted(file.path for file in get_cached_repo_tree(repository, repo_type="dataset", revision=commit))
        files = _choose_files(folder, names, options, path)
        if not files:
            raise InputError(f"{address}: the dataset has no such file or config. Check the path.")
        other = in_other_languages(list(files), options)
        files = {name: split for name, split in files.items() if name not in other}
        snapshot_download(repository, repo_type="dataset", revision=commit, allow_patterns=[*map(glob.escape, files)])
    except (OSError, errors.CachedRepoTreeNotFoundError, errors.HFValidationError, httpx2.HTTPError) as error:
        cause = getattr(error, "server_message", None) or str(error).partition("\n")[0]
        raise InputError(
            f"{address} cannot be fetched: {cause} Check the name and the connection; "
            "for a private dataset, run `hf auth login`."
        ) from error
    return _sources(folder, files, repository.partition("/")[2], found=path not in files)


def folder_files(folder: Path, options: ReadOptions) -> Iterator[Source]:
    """The data files of a local folder."""
    names = []
    for parent, folders, files in os.walk(folder):
        # A run's results often lie beside its inputs, and must not become inputs of the next run.
        has_own_pairs = Path(parent) == folder / PAIRS and _is_out(folder)
        folders[:] = sorted(it for it in folders if it[0] != "." and (has_own_pairs or not _is_out(Path(parent, it))))
        paths = (Path(parent, name) for name in sorted(files))
        names += [path.relative_to(folder).as_posix() for path in paths if path.is_file()]
    if _is_out(folder) and not any(map(_SHARD.fullmatch, names)):
        raise InputError(f"{folder} holds an audit but no data. Give the files that were audited.")
    return _sources(folder, _choose_files(folder, names, options), folder.resolve().name)


def _is_out(folder: Path) -> bool:
    return (folder / "audit" / "ledger").is_dir() or ((folder / SUMMARY).exists() and bool(pair_folders(folder)))


def _choose_files(folder: Path, names: Sequence[str], options: ReadOptions, part: str = "") -> Files:
    """Of all the files of a folder, those to read. `part` narrows them to a path, a pattern or a config's name."""
    names = [name for name in names if not NOT_DATA.search(name) or name == part]
    if (shards := list(filter(None, map(_SHARD.fullmatch, names)))) and not part:
        return _cleaned_files(shards, options)
    configs, default = _configs(folder / "README.md", names)
    if part:
        listed = {name: split for files in configs.values() for name, split in files.items()}
        return {name: listed.get(name) for name in _matching(names, part)} or configs.get(part, {})
    if not configs:
        return dict.fromkeys(names)
    chosen = _in_languages(list(configs), options) or ([default] if default in configs else [])
    if not chosen and sum(any(word.language for word in words_in(name, options)) for name in configs) > 1:
        raise _no_config(list(configs))
    files = {name: split for config in chosen or configs for name, split in configs[config].items()}
    if len(files) < len(names):
        log.info("Reading %d of %d files: the config %s.", len(files), len(names), ", ".join(chosen or configs))
    return files


def _cleaned_files(shards: Sequence[re.Match[str]], options: ReadOptions) -> Files:
    """The data files of an earlier OUT. Of several pairs, those in the run's languages."""
    pairs = sorted({shard["pair"] for shard in shards if shard["pair"]})
    if pairs and options.tgt:
        chosen = _in_languages(pairs, options)
        if not (shards := [shard for shard in shards if shard["pair"] in chosen]):
            raise _no_config(pairs)
    return {shard[0]: shard["split"] for shard in sorted(shards, key=lambda shard: SPLITS.index(shard["split"]))}


def _no_config(configs: Sequence[str]) -> UnreadableError:
    return UnreadableError(
        f"The dataset has no config in the languages asked for. It has: {', '.join(configs[:30])}. "
        "Check --src and --tgt, or name the files or the folder to read."
    )


def _sources(folder: Path, files: Files, title: str, found: bool = True) -> Iterator[Source]:
    """The chosen files with their splits. Those of an earlier OUT are published under the dataset's `title`."""
    is_cleaned = any(map(_SHARD.fullmatch, files))
    for name, split in files.items():
        source = local_file((folder / name).as_posix(), folder / name, found and not is_cleaned)
        origin = f"{title}/{Path(name).name}" if is_cleaned else ""
        yield replace(source, origin=origin, format="parquet" if is_cleaned else "", split=split, is_cleaned=is_cleaned)


def _in_languages(configs: Sequence[str], options: ReadOptions) -> list[str]:
    """The closest of the configs that name both languages; or else of those that name one, and no third."""
    sides = options.languages
    fits = {name: [fit_of(name, side, options) for side in sides] for name in configs}
    if both := {name: sum(fit) for name, fit in fits.items() if fit and all(fit)}:
        return [name for name, fit in both.items() if fit == max(both.values())]
    other = in_other_languages(configs, options)
    single = [name for name in configs if name not in other and not any(it.in_pair for it in words_in(name, options))]
    best = [max((fits[name][at] for name in single), default=0) for at in range(len(sides))]
    return [name for name in single if any(0 < fit == most for fit, most in zip(fits[name], best, strict=True))]


def _configs(card: Path, names: Sequence[str]) -> tuple[dict[str, Files], str]:
    """The files of each config that has some, and the name of the default one."""
    configs: dict[str, Files] = defaultdict(dict)
    default = "default"
    for config in _card_configs(card):
        title = str(config.get("config_name", "default"))
        default = title if config.get("default") else default
        for pattern, split in _patterns(config.get("data_files") or "**"):
            for name in _matching(names, f"{config.get('data_dir') or ''}/{pattern}"):
                configs[title][name] = split
    converted = [_CONVERTED.fullmatch(name) for name in names]
    for match in filter(None, converted if not configs and all(converted) else ()):
        configs[match[1]][match[0]] = match[2]
    return dict(configs), default


def _card_configs(card: Path) -> list[dict[str, Any]]:
    text = card.read_text("utf-8-sig", "replace") if card.is_file() else ""
    if not (header := re.match(r"\s*---[ \t]*\n(.*?\n)---", text, re.DOTALL)) or "configs:" not in header[1]:
        return []
    import yaml

    try:
        metadata = yaml.safe_load(header[1])
    except yaml.YAMLError as error:
        raise InputError(f"The header of {card} is not valid YAML. Mend it, or name the files to read.") from error
    configs = metadata.get("configs") if isinstance(metadata, dict) else None
    return [config for config in configs if isinstance(config, dict)] if isinstance(configs, list) else []


def _patterns(files: Any, split: str | None = None) -> Iterator[tuple[str, str | None]]:
    """`data_files` is a pattern, a list of them, or a list of splits with their `path`."""
    if isinstance(files, str):
        yield files, split
    elif isinstance(files, list):
        for entry in files:
            yield from _patterns(entry, split)
    elif isinstance(files, dict):
        for name, paths in [(files.get("split"), files["path"])] if "path" in files else files.items():
            yield from _patterns(paths, name and str(name))


def _matching(names: Sequence[str], pattern: str) -> list[str]:
    """The files that a glob names, and those in the folders that it names."""
    parts = (part for part in pattern.split("/") if part not in ("", "."))
    expression = re.compile("".join(map(_glob_part, parts)))
    return [name for name in names if expression.match(f"{name}/")]


def _glob_part(part: str) -> str:
    wildcards = {"**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.findall(r"\*\*?|\[\w[\w-]*\]|.", part)
    text = "".join(wildcards.get(it) or (it if re.fullmatch(r"\[.+\]", it) else re.escape(it)) for it in pieces)
    return "(?:.*/)?" if part == "**" else f"{text}/"
