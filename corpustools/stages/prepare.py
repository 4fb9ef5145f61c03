"""The stages that make a row ready to be judged: repairs, and the keys by which rows are compared."""

from dataclasses import dataclass

from corpustools.core.ledger import SIDES
from corpustools.stages.stage import Batch, RowStage, Scores
from corpustools.text.rows import KEY_COLUMNS, keys_of, repair_sides


@dataclass
class Repairs(RowStage):
    skip: tuple[str, ...]

    writes = (*SIDES, "repairs")

    def measure(self, batch: Batch) -> Scores:
        return repair_sides(batch.rows, batch.pair, self.skip).select(self.writes).to_dict()


class Keys(RowStage):
    writes = KEY_COLUMNS

    def measure(self, batch: Batch) -> Scores:
        return keys_of(batch.rows, batch.pair, batch.scans).to_dict()
