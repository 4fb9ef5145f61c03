"""The dataset in OUT: its files, its card, its exports and its publication."""
