"""A dataset's recipe: its settings and sources, the language pairs that follow from them, and its TOML file."""
