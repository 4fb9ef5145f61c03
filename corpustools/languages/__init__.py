"""Language tags, scripts, packs and pairs."""
