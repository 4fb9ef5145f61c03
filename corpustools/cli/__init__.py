"""The command line. Each command parses its arguments, calls one public function, and prints."""
