"""People's verdicts: where they are kept, how they are gathered, and how `clean` applies them."""
