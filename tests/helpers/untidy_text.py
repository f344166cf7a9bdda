"""Provides three games, and many untidy ways of writing them as text, which must all read back the same."""

import json
import re

from support import random_game

from uttt_notation.api.game import game_to_tree
from uttt_notation.notations.moves import NOTATIONS

CLEAN_GAMES = [
    random_game(seed=seed, tags={"Event": "Cup", "Date": "2026.03.14", "X": "Zoë", "O": "Ben"}) for seed in range(3)
]

CLEAN_UPGN = "\n".join(map(str, CLEAN_GAMES))
NO_RESULTS = re.sub(r"(?m)\s(1-0|0-1|1/2-1/2)$", "", CLEAN_UPGN)

# The text of CLEAN_GAMES, made untidy in each way that real files are.
UNTIDY_UPGN = {
    "bom": CLEAN_UPGN.encode("utf-8-sig"),
    "utf-16": CLEAN_UPGN.encode("utf-16"),
    "utf-16 with no mark": CLEAN_UPGN.encode("utf-16-be"),
    "windows-1252": CLEAN_UPGN.encode("cp1252"),
    "crlf": CLEAN_UPGN.replace("\n", "\r\n"),
    "cr": CLEAN_UPGN.replace("\n", "\r"),
    "no blank lines": CLEAN_UPGN.replace("\n\n", "\n"),
    "blank lines everywhere": CLEAN_UPGN.replace("\n", "\n\n"),
    "one line": CLEAN_UPGN.replace("\n", " "),
    "joined files": "".join("\ufeff" + str(game).strip() for game in CLEAN_GAMES),
    "indented": CLEAN_UPGN.replace("\n", "  \n\t"),
    "titles": CLEAN_UPGN.replace("[Event", "Round 3 (Ada's {best} game)\n\n[Event"),
    "titles after no result": NO_RESULTS.replace("[Event", "Next game\n[Event"),
    "escaped lines and ctrl-z": "% exported\n" + CLEAN_UPGN + "\x1a",
    "upper-case moves": re.sub(r"\b[a-i][1-9]\b", lambda move: move[0].upper(), CLEAN_UPGN),
    "lower-case tags": re.sub(r"\[\w+", lambda name: name[0].lower(), CLEAN_UPGN),
    "chess players": CLEAN_UPGN.replace("[X ", "[White ").replace("[O ", "[Black "),
    "word processor": re.sub(r'"(.*)"', r"“\1”", CLEAN_UPGN).replace("-", "–").replace(". ", ".\u00a0"),
    "guillemets": re.sub(r'"(.*)"', "«\u00a0\\1\u00a0»", CLEAN_UPGN),
    "single quotes": CLEAN_UPGN.replace('"', "'"),
    "curly single quotes": re.sub(r'"(.*)"', r"‘\1’", CLEAN_UPGN),
    "from a web page": CLEAN_UPGN.replace(" ", "\u00a0"),
    "colons in tags": CLEAN_UPGN.replace(' "', ': "'),
    "ruled off": NO_RESULTS.replace("[Event", "=====\n[Event"),
    "results in brackets": re.sub(r"(?m)(1-0|0-1|1/2-1/2)$", r"(\1)", CLEAN_UPGN),
    "numbers in brackets": re.sub(r"\b(\d+)\. ", r"(\1) ", CLEAN_UPGN),
    "no results": re.sub(r"\[Result.*\n", "", NO_RESULTS),
    "no numbers": re.sub(r"\b\d+\. ", "", CLEAN_UPGN),
    "numbers with brackets": re.sub(r"\b(\d+)\. ", r"\1) ", CLEAN_UPGN),
    "bare numbers": re.sub(r"\b(\d+)\. ", r"\1 ", CLEAN_UPGN),
    "commas": re.sub(r"([a-i][1-9]) ", r"\1, ", CLEAN_UPGN),
    **{
        date: CLEAN_UPGN.replace("2026.03.14", date)
        for date in ("2026-03-14", "14.3.26", "3/14/2026", "14 March 2026", "Sat, Mar 14th, 2026", "20260314")
    },
}


def move_texts(game, notation="grid"):
    """Return the game's moves as text in a notation."""
    return [NOTATIONS[notation].square_names[square] for square in game_to_tree(game).main.squares]


def numbered_pairs(moves):
    """Return the moves as a score sheet has them: (1, [X's move, O's move]), and so on."""
    return enumerate((moves[ply : ply + 2] for ply in range(0, len(moves), 2)), 1)


# Functions that lay out one game's list of moves as text.
TEXT_LAYOUTS = {
    "one game per line": lambda moves: " ".join(moves) + "\n",
    "commas": lambda moves: ",".join(moves) + "\n",
    "semicolons": lambda moves: (
        " ".join(f"{number}. {' '.join(pair)};" for number, pair in numbered_pairs(moves)) + "\n"
    ),
    "arrows": lambda moves: " -> ".join(moves) + "\n",
    "a printed list": lambda moves: f"{moves}\n",
    "labelled": lambda moves: f"Game 1: {' | '.join(moves)}\n",
    "one move per line": lambda moves: "\n".join(moves) + "\n\n",
    "double-spaced": lambda moves: "\n\n".join(moves) + "\n\n\n\n",
    "one pair per line": lambda moves: "".join(" ".join(pair) + "\n" for _, pair in numbered_pairs(moves)) + "\n",
    "numbered with no gaps": lambda moves: "".join(
        f"{number})\t{' - '.join(pair)}\n" for number, pair in numbered_pairs(moves)
    ),
    "every ply numbered": lambda moves: "".join(f"{number}: {move}\n" for number, move in enumerate(moves, 1)) + "\n",
    "numbered from 0": lambda moves: "".join(f"{number}: {move}\n" for number, move in enumerate(moves)) + "\n",
    "dot and bracket": lambda moves: (
        "".join(f"{number}.) {' '.join(pair)}\n" for number, pair in numbered_pairs(moves)) + "\n"
    ),
    "in sentences": lambda moves: "".join(f"{'XO'[ply % 2]} plays {move}\n" for ply, move in enumerate(moves)) + "\n",
    "sides named": lambda moves: "".join(f"{'XO'[ply % 2]}: {move}\n" for ply, move in enumerate(moves)) + "\n",
    "wrapped": lambda moves: (
        "".join(" ".join(moves[start : start + 10]) + "\n" for start in range(0, len(moves), 10)) + "\n"
    ),
    "titled": lambda moves: "Friday's game\n=====\n" + "\n".join(moves) + "\n\n",
}


def score_sheet_writer(headings, row="{},{}\n", joiner=","):
    """Return a function that writes a game as a score sheet, with these headings and this format of row."""
    return lambda game: (
        headings + "".join(row.format(number, joiner.join(pair)) for number, pair in numbered_pairs(game.moves)) + "\n"
    )


# Functions that write one game with its moves in an unusual form, or as a small table.
GAME_WRITERS = {
    "run together": lambda game: "".join(game.moves) + "\n",
    "digits run together": lambda game: "".join(move_texts(game, "board-cell")).replace("-", "") + "\n",
    "sides attached": lambda game: " ".join("XO"[ply % 2] + move for ply, move in enumerate(game.moves)) + "\n",
    "spaced slashes": lambda game: ", ".join(move_texts(game, "compass")).replace("/", " / ") + "\n",
    "a markdown table": score_sheet_writer("| No. | X | O |\n|---|:---:|---|\n", "| {} | {} |\n", " | "),
    "players as headings": score_sheet_writer("Move,Player X,Player O\n"),
    "turns": score_sheet_writer("Turn,X's move,O's move\n"),
    "guarded from a spreadsheet": lambda game: (
        "No.,move\n" + "".join(f'{number},="{move}"\n' for number, move in enumerate(move_texts(game, "board-cell"), 1))
    ),
    "numpy numbers": lambda game: (
        f'X,moves\nAda,"[{", ".join(f"np.int64({number})" for number in move_texts(game, "index"))}]"\n'
    ),
    "padded": lambda game: json.dumps({"moves": [*map(int, move_texts(game, "index")), -1, -1]}) + "\n",
}
