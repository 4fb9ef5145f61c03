"""A dataset from one version to the next: its ids, its history, and what differs."""
