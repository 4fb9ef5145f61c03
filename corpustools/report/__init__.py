"""Views of the ledger: the summary, the report and the explanation of a row."""
