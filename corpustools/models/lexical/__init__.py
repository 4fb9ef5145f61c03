"""Word translation tables, learned by EM."""
