"""Positions with just one right move, graded by how many moves the win takes against the longest defence."""

from collections.abc import Iterator, Sequence

from ..basics.errors import UtttError
from ..game.state import SIDES, State, win_for
from ..kernel.search import wins_within
from ..notations.positions import to_ufen
from ..records.game_tree import GLYPHS, GameTree, MoveNode, Variation
from .engine import NEVER, Engine, require_searchable
from .game_values import proofs_from_the_end
from .move_facts import can_take_a_board, gives_a_free_choice, keeps_the_turn, takes_a_board, the_board, way_of_winning

GRADES = range(1, 7)
GRADE_TAG = "WinIn"
_FEWEST_MOVES = 3
_FEWEST_NODES = 50_000
_NODES_FOR_A_LENGTH = 3_000_000


def check_grade(grade: int) -> None:
    if grade not in GRADES:
        raise UtttError(f"a puzzle is a win in {GRADES[0]} to {GRADES[-1]} moves, not {grade!r}")


def find_puzzle(
    record: GameTree, nodes: int, grades: Sequence[int], stop: bytes | bytearray = NEVER
) -> GameTree | None:
    """The game's earliest puzzle of the first of these grades that it has."""
    require_searchable(record.rules)
    engine, states = Engine(0, nodes, stop=stop), record.positions()
    proofs = proofs_from_the_end(engine, states, nodes)
    won = [ply for ply in sorted(proofs) if proofs[ply].result == win_for(states[ply].turn)]
    candidates = [ply for ply in won if len(states[ply].legal_moves()) >= _FEWEST_MOVES]
    lengths = {ply: _moves_to_win(states[ply], states[ply].turn, max(grades)) for ply in candidates}
    for grade, ply in ((grade, ply) for grade in grades for ply in candidates if lengths[ply] == grade):
        if _has_one_answer(engine, states[ply], grade, max(nodes // 4, _FEWEST_NODES)):
            return _puzzle(record, ply, states[ply], grade)
    return None


def _moves_to_win(state: State, side: int, most: int) -> int | None:
    """None if it takes more than `most`, or if that cannot be told."""
    text = to_ufen(state)
    for moves in range(most + 1):
        if (wins := wins_within(text, state.rules.bits, side, moves, _NODES_FOR_A_LENGTH)) is not False:
            return moves if wins else None
    return None


def _has_one_answer(engine: Engine, state: State, grade: int, nodes: int) -> bool:
    """In a win in one, other moves may win more slowly. In a longer one, no other may win at all."""
    win, after = win_for(state.turn), map(state.play, state.legal_moves())
    results = [each.result if grade == 1 else engine.prove(each, nodes).result or win for each in after]
    return results.count(win) == 1


def _solution(state: State, grade: int) -> Iterator[int]:
    """The quickest win against the longest defence."""
    winner, left = state.turn, grade
    while not state.result:
        attacks = state.turn == winner
        lengths = {move: _moves_to_win(state.play(move), winner, left - attacks) for move in state.legal_moves()}
        winning = {move: length for move, length in lengths.items() if length is not None}
        move = (min if attacks else max)(winning, key=winning.__getitem__)
        yield move
        state, left = state.play(move), winning[move]


def _reason(start: State, squares: list[int]) -> str:
    """What the first move does, and how the solution ends."""
    winner, loser, first = SIDES[start.turn], SIDES[1 - start.turn], squares[0]
    after = end = start.play(first)
    for square in squares[1:]:
        end = end.play(square)
    takes = f"takes {the_board(first)} and " * takes_a_board(start, first)
    if after.result:
        return f"This {takes}lets {winner} {way_of_winning(end)}."
    if keeps_the_turn(start, first):
        effect = f"makes {loser} lose the turn"
    else:
        where = the_board(squares[1]) if after.target else "a finished board"
        effect = f"sends {loser} to {where}{_plight(after, winner)}"
    return f"This {takes}{effect}. In the end, {winner} can {way_of_winning(end)}."


def _plight(state: State, winner: str) -> str:
    """What all moves of the loser have in common, if anything."""
    after = {move: state.play(move) for move in state.legal_moves()}
    each = "the only move" if len(after) == 1 else "every move"
    if any(position.turn == state.turn or position.result for position in after.values()):
        return ""
    if all(_moves_to_win(position, position.turn, 1) for position in after.values()):
        return f", where {each} lets {winner} win at once"
    if all(gives_a_free_choice(state, move) for move in after):
        return f", where {each} gives {winner} a free choice"
    if all(gives_a_free_choice(state, move) or can_take_a_board(position) for move, position in after.items()):
        return f", where {each} gives {winner} a board or a free choice"
    return ""


def _puzzle(source: GameTree, ply: int, state: State, grade: int) -> GameTree:
    squares = list(_solution(state, grade))
    line = Variation([MoveNode(square) for square in squares], [f"{SIDES[state.turn]} to play and win"])
    line.moves[0].glyphs = [GLYPHS["!"]]
    line.moves[0].comments.append("the only winning move" if grade > 1 else "the only move that wins at once")
    line.moves[-1].comments.append(_reason(state, squares))
    tags = {name: source.tags[name] for name in ("Event", "Date", "Round", *SIDES) if name in source.tags}
    tags |= {"Source": f"game {source.number}, after ply {ply}", GRADE_TAG: str(grade)}
    start = state._replace(turn_was_lost=False)
    return GameTree(line, start, True, win_for(state.turn), tags, notation=source.notation)
