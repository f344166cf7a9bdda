"""What a JSON value is: a game in a shape that we know, a wrapper of games, or something else."""

from typing import Any

from ...basics.text import folded_name
from ...referee.read_settings import ReadSettings
from ...referee.tag_names import tag_for_label
from ..boards.signs import signs_of
from ..fields import GAME_NAMES, plain_text
from ..logs.riddles import is_wrappers_result
from ..respelling import respellings_for
from ..roles import is_counting
from ..source import Source
from ..tables.rows import ID_NAMES
from .flat import board_in
from .keys import game_keys
from .moves import move_keys


def moves_key(value: Any) -> str | None:
    for key in game_keys(tuple(value)).moves if isinstance(value, dict) else ():
        if type(value[key]) in (list, str):
            return key
    return None


def stands_alone(value: Any) -> bool:
    """Whether a member of an array is a game or a row of a table, and not a part of one game."""
    if isinstance(value, dict):
        names_its_game = any(folded_name(key) in ID_NAMES and key != "id" for key in value)
        return bool(moves_key(value)) or names_its_game or not move_keys(tuple(value)).square
    if not isinstance(value, list):
        return False
    is_move = len(value) in (2, 3) and all(part in range(10) for part in value)
    is_four_numbers = len(value) == 4 and all(part in range(4) for part in value)
    is_row_of_a_board = len(value) == 9 and signs_of([plain_text(cell).strip() for cell in value] * 9) is not None
    return not (is_move or is_four_numbers or is_row_of_a_board)


def is_usual(value: Any) -> bool:
    """Whether it is one game whose keys say where its moves are."""
    key = moves_key(value)
    moves = value[key] if key else value
    if not isinstance(moves, list):
        is_plain_text = key is not None and len(respellings_for([moves], ReadSettings(), has_dates=False)) == 1
        return is_plain_text or is_wrappers_result(value)
    if moves and isinstance(moves[0], dict):
        return _name_squares(moves)
    return not any(map(board_in, [moves, *moves[:1]]))


def _name_squares(moves: list[Any]) -> bool:
    """A key such as "move" may hold a number that only counts, or another object."""
    keys = move_keys(tuple(moves[0])).square
    if len(keys) != 1:
        return bool(keys)
    firsts = [move.get(keys[0]) for move in moves[:4] if isinstance(move, dict)]
    return not isinstance(firsts[0], dict) and not is_counting(list(map(plain_text, firsts)))


def wrapped(value: Any, source: Source) -> list[Any] | None:
    """The games of an array of them, of {"games": [...]} and the like."""
    if isinstance(value, list):
        return value if value and stands_alone(value[0]) and not board_in(value) else None
    if not isinstance(value, dict) or moves_key(value):
        return None
    if rows := _frame_rows(value):
        return rows
    for key, games in value.items():
        if isinstance(games, list) and games and (folded_name(key) == "games" or moves_key(games[0])):
            return _with_shared_fields(games, {name: field for name, field in value.items() if name != key}, source)
    return list(value.values()) if value and all(map(moves_key, value.values())) else None


def _with_shared_fields(games: list[Any], fields: dict[str, Any], source: Source) -> list[Any]:
    """A wrapper may name the players and the starter of all its games."""
    shared = {key: field for key, field in fields.items() if tag_for_label(key) in ("X", "O", "First")}
    for key in fields.keys() - shared.keys():
        source.not_read(key)
    return [shared | game if isinstance(game, dict) else game for game in games] if shared else games


def _frame_rows(value: dict[str, Any]) -> list[Any] | None:
    """The rows of a pandas frame saved by columns, which is the default, or with orient="split"."""
    names, rows = value.get("columns"), value.get("data")
    if isinstance(names, list) and isinstance(rows, list):
        is_whole = all(isinstance(row, list) and len(row) == len(names) for row in rows)
        return [dict(zip(map(str, names), row, strict=True)) for row in rows] if is_whole else None
    moves = next((column for name, column in value.items() if folded_name(name) in GAME_NAMES), None)
    if moves and all(isinstance(column, dict) and column.keys() == moves.keys() for column in (moves, *value.values())):
        return [{name: column[row] for name, column in value.items()} for row in moves]
    return None
