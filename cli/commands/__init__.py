"""One module for each subcommand of `uttt`, with a function of the same name whose docstring is its --help text.

Only the module of the command that runs is imported, so each may import whatever it needs.
"""
