"""The command line. Each command parses its arguments, calls the public functions, and prints."""
