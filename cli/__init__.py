"""The `uttt` command: each module parses arguments, calls the library and prints."""
