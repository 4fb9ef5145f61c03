"""What every other package builds on: settings, the ledger, errors, files, progress and executors."""
