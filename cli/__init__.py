"""The `uttt` command. `main` starts it, `commands` has a module for each subcommand, and they share the rest."""
