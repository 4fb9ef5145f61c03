"""A corpus as shards on disk, what runs functions over them, and their checkpoints."""
