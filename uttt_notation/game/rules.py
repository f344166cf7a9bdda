"""Rule sets. One is either `standard`, or any mix of the variants, each of which is named by a word."""

from dataclasses import dataclass
from functools import cache

from ..basics.errors import UtttError
from ..kernel.tag_values import has_conflicting_variants, parse_rule_bits

# Each variant's word, with the sentence that explains it to players. The order decides each variant's bit in
# `Rules.bits`, which rules.h and variant_names.c in kernel/src/ must match, and the order of suggestions in messages.
VARIANTS = {
    "most-boards": "If all nine boards are decided with no line, whoever won more boards wins.",
    "half-points": "If all nine boards are decided with no line, whoever won more boards wins; "
    "a drawn board is half a point each.",
    "open-boards": "A board closes only when full. A won board still takes marks and stays with its first winner.",
    "lose-turn": "A player sent to a closed board loses the turn, and the sender plays again on any open board.",
    "first-board": "The first player to win a board wins the game.",
    "centre-start": "The first mark goes on the centre of the centre board.",
    "corner-start": "The first mark goes on a corner cell of a corner board.",
    "recursive": "Three levels. After a-b-c the opponent plays in tiny board c of board b; "
    "if that is closed, anywhere open in board b; if board b is closed, anywhere open.",
    "shared-draws": "In a line of boards, a drawn board counts for each side, but the line needs one board that the "
    "side really won. If one mark gives both sides a line, the game is drawn.",
    "free-anywhere": "A won or full board gives a free choice of any empty square, in a won board too, which stays "
    "with its first winner. With no line, the game ends only when all 81 squares are marked.",
}
_BIT = {word: 1 << index for index, word in enumerate(VARIANTS)}


@dataclass(frozen=True, slots=True)
class Rules:
    """A rule set, with a field for each of the VARIANTS. Get one from `parse_rules` or `rules_from_bits`.

    `bits` has the same information as one integer, which is how the kernel and a batch store it.
    """

    bits: int
    most_boards: bool
    half_points: bool
    open_boards: bool
    lose_turn: bool
    first_board: bool
    centre_start: bool
    corner_start: bool
    recursive: bool
    shared_draws: bool
    free_anywhere: bool

    @property
    def won_boards_take_marks(self) -> bool:
        return self.open_boards or self.free_anywhere

    @property
    def levels(self) -> int:
        """The depth of the grid: 2 for boards of cells, and 3 for the recursive game."""
        return 3 if self.recursive else 2

    @property
    def words(self) -> list[str]:
        return sorted(word for word, bit in _BIT.items() if self.bits & bit)

    def __str__(self) -> str:
        return " ".join(self.words) or "standard"

    def with_each_added_variant(self) -> dict[str, "Rules"]:
        """Return each variant word that can be added to these rules, with the rule set that this gives."""
        extended = {word: self.bits | bit for word, bit in _BIT.items() if not self.bits & bit}
        return {word: rules_from_bits(bits) for word, bits in extended.items() if not conflicting_variants(bits)}

    def describe(self) -> list[str]:
        """Return the complete rules as sentences, for score sheets and reports."""
        drawn_board = "drawn" if self.shared_draws else "nobody's"
        sentences = [
            "The cell just played names the board that the opponent must play in.",
            f"Three cells in a line win a board; a full board with no line is {drawn_board}.",
        ]
        if not self.won_boards_take_marks:
            sentences.append("A won or full board is closed and takes no more marks.")
        if not (self.lose_turn or self.free_anywhere):
            sentences.append("A player sent to a closed board may play on any open board.")
        if not self.first_board:
            sentences.append("Three won boards in a line win the game.")
        if not (self.most_boards or self.half_points or self.first_board):
            ending = "All 81 marks" if self.free_anywhere else "Nine decided boards"
            sentences.append(f"{ending} with no line are a draw.")
        return sentences + [VARIANTS[word] for word in self.words]


@cache
def rules_from_bits(bits: int) -> Rules:
    return Rules(bits, *(bool(bits & bit) for bit in _BIT.values()))


STANDARD = rules_from_bits(0)


def conflicting_variants(bits: int) -> bool:
    """Return whether two of these variants cannot be combined."""
    return has_conflicting_variants(bits)


def parse_rules(text: str) -> Rules:
    """Return the rule set that a text such as "most-boards, lose-turn" names. Spaces, commas or `+` separate the words.

    Words that name no variant, as in "Standard UTTT" or "From Position", are passed over.
    Raises UtttError for an unknown word, or for two variants that cannot be combined.
    """
    try:
        return rules_from_bits(parse_rule_bits(text))
    except ValueError as error:
        raise UtttError(str(error)) from None
