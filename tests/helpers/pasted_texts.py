"""Generates texts such as people paste into the board: UPGN and bare moves, tidy or not, and legal or not."""

from support import random_game

from uttt_notation.notations.moves import NOTATIONS

from .untidy_text import TEXT_LAYOUTS, move_texts

# A title above the moves is not something that the board reads.
BARE_LAYOUTS = [layout for name, layout in TEXT_LAYOUTS.items() if name != "titled"]
NOTATION_NAMES = ["grid"] * 8 + [name for name, notation in NOTATIONS.items() if not notation.mirror_of]
PLAYERS = [("Ann", "Ben"), ("Zoë Hart", "Ben Miller"), ("Иван", "O'Neil"), ("White", "Draw")]
RESULTS = [
    *("1-0", "0-1", "1/2-1/2", "½–½", "*", "?", "X", "draw", "White", "0-0", "+/-", "1-0 ff", "bye", "abandoned"),
    *("Ben wins", "Ben", "ben m.", "Ann resigned", "won by zoe", "иван won!", "Oneil lost"),
]
OTHER_TAGS = [
    *(("First", value) for value in ("X", "o", "Ben", "Ann", "zoe", "?", "nobody")),
    *(("Variant", value) for value in ("Standard UTTT", "most_boards", "Center-Start", "first-board", "big")),
    ("Variant", "centre-start corner-start"),
    ("Notation", "Grid"),
    ("Notation", "chess"),
    ("Winner", "O"),
    ("Position", "3"),
    ("FEN", "startpos"),
    ("FEN", "9/9/9/9/4X4/9/9/9/9 O 5"),
    ("Event", 'The \\"big\\" one'),
    ("date:", "2026-03-14"),
    ("Round", "2"),
]
TAG_FORMS = ['[{} "{}"]\n'] * 4 + ['[{} "{}"] ', "[{} “{}”]\n", "[{} « {} »]\n", '[ {}  "{}" ]\r\n']
ENDINGS = ["", "", "", " *", " 1-0", " 0–1", " 1/2-1/2", " X wins", " (0-1)", "."]
ANNOTATIONS = ["!", "?!", " $14", " {a good move}", " {one\ntwo}", "#"]
HEADINGS = ["Ann: ", "Zoë Hart 🌸: ", "[22/09/2026, 13:00] Ben: ", "9/22/26, 1:00 PM - Ann: my game: ", ""]
EMOJI = [" 😀", "🎉🎉", " 👍🏽", " ❤\ufe0f", ""]


def random_moves(rng, notation):
    """Return the moves of a whole or unfinished game. Some have one that is illegal, or that is no move at all."""
    moves = move_texts(random_game(seed=rng.randrange(100), plies=rng.choice([None, 12, 25])), notation)
    if rng.random() < 0.15:
        moves[rng.randrange(4, len(moves))] = rng.choice([*moves[:3], "z9"])
    return moves


def upgn_game(rng, notation):
    x, o = rng.choice(PLAYERS)
    tags = [(rng.choice(["X", "White", "x"]), x), (rng.choice(["O", "Black"]), o)]
    tags += [("Result", rng.choice(RESULTS))] * (rng.random() < 0.6)
    tags += rng.sample(OTHER_TAGS, rng.choice([0, 0, 1, 1, 2]))
    tag_form = rng.choice(TAG_FORMS)
    number_form = rng.choice(["{}. ", "{}. ", "{}.", "{}) ", "\n{}: ", "Move {}: ", ""])
    words = []
    for ply, move in enumerate(random_moves(rng, notation)):
        number = "" if ply % 2 else number_form.format(ply // 2 + 1)
        annotation = rng.choice([*ANNOTATIONS, f" ({move} {{same}})", " ; a remark\n", " +-"]) * (rng.random() < 0.1)
        words.append(number + move + annotation)
    movetext = rng.choice([" ", " ", ", ", "\xa0"]).join(words) + rng.choice(ENDINGS)
    return "".join(tag_form.format(*tag) for tag in tags) + rng.choice(["", "\n"]) + movetext + "\n"


def upgn_text(rng, notation):
    return rng.choice(["", "\n"]).join(upgn_game(rng, notation) for _ in range(rng.choice([1, 1, 2, 3])))


def bare_text(rng, notation):
    layout = rng.choice(BARE_LAYOUTS)
    text = "".join(layout(random_moves(rng, notation)) for _ in range(rng.choice([1, 1, 2, 3])))
    # The library takes a line such as "6) A1 - B2 1-0" for two players and their result.
    return text if " - " in text else text.rstrip() + rng.choice(ENDINGS)


def message(rng, notation):
    """Return one or two games as a chat shows them. A game may be split between two messages."""
    games = [random_moves(rng, notation) for _ in range(rng.choice([1, 1, 2]))]
    if len(games) == 1 and rng.random() < 0.3:
        games = [games[0][:6], games[0][6:]]
    return "\n".join(rng.choice(HEADINGS) + " ".join(moves) + rng.choice(EMOJI) for moves in games)


def pasted_text(rng, kind):
    """Return a text from `upgn_text`, `bare_text` or `message`, in a random notation."""
    return kind(rng, rng.choice(NOTATION_NAMES))
