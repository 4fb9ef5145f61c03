"""Language and dialect identification."""
