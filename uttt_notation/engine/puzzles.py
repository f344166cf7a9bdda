"""Finds puzzles in games: positions in which the side to move wins with exactly one move.

A puzzle's *grade* is the number of moves that the winner needs against the longest defence. A puzzle of grade 2 is like
a "mate in 2" in chess.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ..basics.errors import UtttError
from ..game.state import NO_RESULT, SIDES, State, win_for
from ..kernel.search import wins_within
from ..notations.positions import to_ufen
from ..records.game_tree import GLYPHS, GameTree, MoveNode, Variation
from .engine import NEVER_STOP, Engine, require_searchable
from .game_values import prove_backwards
from .move_facts import board_phrase, move_facts, winning_phrase
from .puzzle_themes import find_theme

GRADES = range(1, 7)
GRADE_TAG = "WinIn"
THEME_TAG = "Theme"

# With fewer legal moves than this, the answer is too easy to guess.
_MIN_LEGAL_MOVES = 3
# The solver gets at least this many nodes to show that a wrong answer does not win.
_MIN_NODES_PER_ANSWER = 50_000
# The budget for finding out whether there is a win in a given number of moves.
_NODES_PER_LENGTH = 3_000_000
_COPIED_TAGS = "Event", "Date", "Round", *SIDES
# Moves that were not played are tried at this many plies, and only for short wins, which are quick to find.
_PLIES_WITH_UNPLAYED_MOVES = 12
_MAX_UNPLAYED_GRADE = 3


class _Candidate(NamedTuple):
    """A position that may make a puzzle."""

    state: State
    place: str  # where in its game it arises, such as "after ply 40"


def check_grade(grade: int) -> None:
    if grade not in GRADES:
        raise UtttError(f"a puzzle is a win in {GRADES[0]} to {GRADES[-1]} moves, not {grade!r}")


def find_puzzle(
    game: GameTree, nodes: int, grades: Sequence[int], stop: bytes | bytearray = NEVER_STOP
) -> GameTree | None:
    """Return a puzzle from a game, with its solution as the main line, or None if the game has none.

    `grades` are tried in order, and the earliest puzzle of a grade is taken. If the game's own positions have none, a
    position is used that one different move would have led to. Nearly every won game ends with a win in one, which
    teaches little. So unless 1 is the only grade, it is tried last, and only where the player missed the win.

    The solver looks for won positions from the end of the game backwards, as far as `nodes` allow. Raises UtttError for
    a recursive game.
    """
    require_searchable(game.rules)
    engine = Engine(evaluations=0, nodes=nodes, stop=stop)
    states = game.positions()
    proofs = prove_backwards(engine, game, nodes)
    won_plies = [ply for ply in sorted(proofs) if proofs[ply].result == win_for(states[ply].turn)]
    long_grades = [grade for grade in grades if grade > 1]
    if long_grades:
        won_plies = [ply for ply in won_plies if not _ends_the_game(states, ply)]
    played = [_Candidate(states[ply], f"after ply {ply}") for ply in won_plies]

    searches: list[tuple[Iterable[_Candidate], list[int]]] = [
        (played, long_grades),
        (_unplayed_positions(game, proofs), [grade for grade in long_grades if grade <= _MAX_UNPLAYED_GRADE]),
        (played, [1] if 1 in grades else []),
    ]
    nodes_per_answer = max(nodes // 4, _MIN_NODES_PER_ANSWER)
    for candidates, wanted_grades in searches:
        for candidate, grade in _with_grades(candidates, wanted_grades):
            if _has_one_answer(engine, candidate.state, grade, nodes_per_answer):
                return _make_puzzle(game, candidate, grade)
    return None


def _unplayed_positions(game: GameTree, plies: Iterable[int]) -> Iterator[_Candidate]:
    """Yield the positions that the other legal moves would have led to, after the latest of these plies."""
    states = game.positions()
    squares = game.main.squares
    names = game.move_notation.square_names
    for ply in sorted(ply for ply in plies if ply < len(squares))[-_PLIES_WITH_UNPLAYED_MOVES:]:
        state = states[ply]
        for square in state.legal_moves():
            if square != squares[ply]:
                place = f"after ply {ply}, if {SIDES[state.turn]} had played {names[square]}"
                yield _Candidate(state.play(square), place)


def _with_grades(candidates: Iterable[_Candidate], grades: list[int]) -> list[tuple[_Candidate, int]]:
    """Return the candidates that are wins of one of these grades, each with its grade, in the order of `grades`."""
    if not grades:
        return []
    graded = [
        (candidate, _moves_to_win(candidate.state, candidate.state.turn, max(grades)))
        for candidate in candidates
        if len(candidate.state.legal_moves()) >= _MIN_LEGAL_MOVES
    ]
    return [(candidate, wanted) for wanted in grades for candidate, grade in graded if grade == wanted]


def _ends_the_game(states: list[State], ply: int) -> bool:
    """Return whether the move that was played after `ply` ended the game."""
    return ply + 1 < len(states) and bool(states[ply + 1].result)


def _moves_to_win(state: State, side: int, max_moves: int) -> int | None:
    """Return how many moves `side` needs to force a win. Returns None if it needs more, or if the budget runs out."""
    ufen = to_ufen(state)
    for moves in range(max_moves + 1):
        wins = wins_within(ufen, state.rules.bits, side, moves, _NODES_PER_LENGTH)
        if wins is None:
            return None
        if wins:
            return moves
    return None


def _has_one_answer(engine: Engine, state: State, grade: int, nodes: int) -> bool:
    """Return whether exactly one move wins. In a puzzle of grade 1, other moves may win too, but more slowly."""
    win = win_for(state.turn)
    next_states = [state.play(move) for move in state.legal_moves()]
    if grade == 1:
        return sum(next_state.result == win for next_state in next_states) == 1
    # A move that the solver cannot decide might win, so it is counted as a win.
    wins = (next_state for next_state in next_states if engine.prove(next_state, nodes).result in (win, NO_RESULT))
    return len(list(islice(wins, 2))) == 1


def _solution_moves(state: State, grade: int) -> Iterator[int]:
    """Yield the moves of both sides, in the quickest win against the longest defence."""
    winner = state.turn
    moves_left = grade
    while not state.result:
        is_winners_turn = state.turn == winner
        max_moves = moves_left - 1 if is_winners_turn else moves_left
        lengths = {move: _moves_to_win(state.play(move), winner, max_moves) for move in state.legal_moves()}
        win_lengths = {move: length for move, length in lengths.items() if length is not None}
        choose = min if is_winners_turn else max
        move = choose(win_lengths, key=win_lengths.__getitem__)
        yield move
        state = state.play(move)
        moves_left = win_lengths[move]


def _explain_solution(start: State, solution: list[int]) -> str:
    """Return a comment that says what the first move does, and how the solution ends."""
    winner, loser = SIDES[start.turn], SIDES[1 - start.turn]
    first_move = solution[0]
    after_first_move = start.play(first_move)
    final_state = after_first_move
    for square in solution[1:]:
        final_state = final_state.play(square)

    facts = move_facts(start)[first_move]
    board_taken = f"takes {board_phrase(first_move)} and " if facts.takes_board else ""
    if after_first_move.result:
        return f"This {board_taken}lets {winner} {winning_phrase(final_state)}."
    if facts.keeps_turn:
        effect = f"makes {loser} lose the turn"
    else:
        target = board_phrase(solution[1]) if after_first_move.target else "a finished board"
        effect = f"sends {loser} to {target}{_describe_defences(after_first_move, winner)}"
    return f"This {board_taken}{effect}. In the end, {winner} can {winning_phrase(final_state)}."


def _describe_defences(state: State, winner: str) -> str:
    """Return a clause about what all the loser's moves give away, or "" if they have nothing in common."""
    defences = move_facts(state)
    next_states = [state.play(move) for move in defences]
    if any(next_state.turn == state.turn or next_state.result for next_state in next_states):
        return ""
    subject = "the only move" if len(defences) == 1 else "every move"
    if all(facts.allows_win for facts in defences.values()):
        return f", where {subject} lets {winner} win at once"
    if all(facts.gives_free_choice for facts in defences.values()):
        return f", where {subject} gives {winner} a free choice"
    if all(facts.gives_free_choice or facts.allows_board for facts in defences.values()):
        return f", where {subject} gives {winner} a board or a free choice"
    return ""


def _make_puzzle(game: GameTree, candidate: _Candidate, grade: int) -> GameTree:
    state = candidate.state
    solution = list(_solution_moves(state, grade))
    line = Variation([MoveNode(square) for square in solution], [f"{SIDES[state.turn]} to play and win"])
    line.moves[0].glyphs = [GLYPHS["!"]]
    line.moves[0].comments.append("the only winning move" if grade > 1 else "the only move that wins at once")
    line.moves[-1].comments.append(_explain_solution(state, solution))

    tags = {name: game.tags[name] for name in _COPIED_TAGS if name in game.tags}
    tags |= {"Source": f"game {game.number}, {candidate.place}", GRADE_TAG: str(grade)}
    tags[THEME_TAG] = find_theme(state, solution[0])
    start = state._replace(turn_was_lost=False)
    return GameTree(line, start, has_position=True, result=win_for(state.turn), tags=tags, notation=game.notation)
