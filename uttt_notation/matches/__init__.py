"""This package runs matches between bots, and lets our own engine play as a bot in other people's matches.

A player is an outside program, a Python function, or a built-in player. The modules, from the top down:

    tuning.py            runs a match that tunes a bot, using tuning_plan.py and spsa.py
    position_tests.py    asks players for their moves in set positions, which answer_judge.py judges
    runner.py            runs a whole match, using settings.py, schedule.py, openings.py and score.py
    match_file.py        saves its games; resuming.py checks them when the match is continued
    concurrent_games.py  plays several games at once, each by single_game.py
    players.py           describes who plays; player_adapters.py asks a player for its moves during one game
    bot_files.py         hashes the files of a bot, which tells one version from another
    program_adapter.py   is the base of the protocols for outside programs: codingame.py, riddles.py and ugi.py
    bot_process.py       starts and ends those programs, with the help of reaper.py
"""
