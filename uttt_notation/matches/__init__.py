"""This package runs matches between bots, and lets our own engine play as a bot in other people's matches.

A player is an outside program, a Python function, or a built-in player. The modules, from the top down:

    runner.py            runs a whole match, using settings.py, schedule.py, openings.py, score.py and match_file.py
    concurrent_games.py  plays several games at once, each by single_game.py
    players.py           describes who plays; player_adapters.py asks a player for its moves during one game
    program_adapter.py   is the base of the protocols for outside programs: codingame.py, riddles.py and ugi.py
    bot_process.py       starts and ends those programs, with the help of reaper.py
"""
