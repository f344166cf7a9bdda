from _typeshed import ReadableBuffer, WriteableBuffer

_Settings = tuple[bool, bool, bool, bool, int, int, int, bytes, bytes]  # the Settings of kernel/columns.h
_Position = tuple[bytes, int, int, int]  # masks, rules, turn, target node

def scan(settings: _Settings, text: ReadableBuffer, /) -> tuple[int, tuple[bytes, ...]]: ...  # line ends, columns
def keep_memory() -> None: ...
def next_cut(settings: _Settings, text: ReadableBuffer, start: int, /) -> int: ...

# The columns of the valid games. The last has a byte for each game given: whether it is among them.
def referee(moves: bytes, ends: bytes, rules: bytes, first: bytes, claims: bytes, /) -> tuple[bytes, ...]: ...
def write(
    columns: tuple[object, ...], skip: bytes, spellings: bytes, notation: bytes, tagged: bool, /
) -> tuple[bytes, bytes]: ...  # text, where each game ends
def occasions(squares: bytes, ends: bytes, first: bytes, rules: int, /) -> tuple[bytes]: ...  # 7 Occasion a game
def solve(
    position: _Position, table: WriteableBuffer, nodes: int, seconds: float, stop: ReadableBuffer, /
) -> tuple[int, int, int]: ...  # result, best square, nodes
def estimate(
    position: _Position, simulations: int, seconds: float, seed: int, /
) -> tuple[int, float, int]: ...  # best square, value for X, simulations
def self_play(rules: int, first_simulations: int, second_simulations: int, seed: int, game: int, /) -> bytes: ...
