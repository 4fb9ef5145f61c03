"""Keeping pairs on disk between the steps of a run, so that memory holds one at a time."""

import pickle
from pathlib import Path
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Shelf(Generic[Item]):
    """Without a folder, as for a run of one pair, items stay in memory."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._held: dict[str, Item] = {}

    def put(self, name: str, item: Item) -> None:
        if self._folder is None:
            self._held[name] = item
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        with (self._folder / name).open("wb") as file:
            pickle.dump(item, file)

    def take(self, name: str) -> Item:
        if self._folder is None:
            return self._held.pop(name)
        with (self._folder / name).open("rb") as file:
            item: Item = pickle.load(file)
        return item
