"""Views of the ledger: summary, report, card and exports."""
