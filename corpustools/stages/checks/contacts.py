"""Rows that would publish someone's e-mail address or phone number."""

from corpustools.stages.stage import Batch, Reason, RowStage, Scores
from corpustools.text.contacts import has_contact


class ContactDetails(RowStage):
    # A reviewer approves the translation, and not its publication.
    reasons = (Reason("contact_details", "A side holds an e-mail address or a phone number.", yields_to_review=False),)

    def measure(self, batch: Batch) -> Scores:
        return {"_contact_details": batch.on_any_side(lambda side: has_contact(batch.rows[side], batch.scans[side]))}
