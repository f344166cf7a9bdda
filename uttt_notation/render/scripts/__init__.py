"""The JavaScript of the HTML pages, as ES modules that render/script_bundler.py joins into one script.

A page starts at main.js, and the engine's thread at engine-worker.js. The other modules fall into these groups:

- The rules and the games: kernel, rules, position, game-tree, move-comments, embedded-games, game-store.
- Reading and writing text: upgn-reader, tag-parser, movetext-parser, upgn-writer, links, encoding, text-format.
- The engine: engine-client on the page; engine, engine-jobs, game-values, game-review and error-reasons in its thread.
- What the user sees: controller has the state of one board, and board-assembly connects the other modules to it.
"""
