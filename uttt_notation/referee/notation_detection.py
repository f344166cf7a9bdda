"""Which notation some games are in, decided by the send rule."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..game.rules import parse_rules
from ..kernel import reading as kernel
from ..kernel.library import Array
from ..kernel.reading import GAME_OPTIONS, KernelGames, Syntax
from ..kernel.string_column import StringColumn
from ..notations.moves import NOTATIONS, Notation, notation_for_levels
from ..notations.numbering import NOTATION_NUMBERS, NOTATIONS_BY_NUMBER
from ..notations.parsers import is_fast_path_disabled
from ..records.game_tree import PASS, UNRESOLVED, MoveNode
from ..records.move_list import TERMINATOR, make_move_list
from ..records.move_resolution import resolve_moves
from ..records.movetext_parser import parse_movetext
from ..records.raw_games import notation_mask
from .grammar_fallback import notation_from_options

# The first games are those up to either limit. Under a wrong reading one ply in nine obeys the send rule.
SAMPLE_GAMES = 50
SAMPLE_WORDS = 300
RECURSIVE_BIT = parse_rules("recursive").bits
_ANY = notation_mask(tuple(NOTATIONS))
_FIRST_WORD = re.compile(r"(?<![\w,/-])(?![0-9]+[.:)])[\w,/-]+")
_MOVE_NUMBER = re.compile(r"(?<![\w,/-])[0-9]{1,6} ?[.:)…]")


@dataclass(frozen=True)
class Detection:
    """`notation` is None if no reading fits at all, or if `tied` lists several that fit equally."""

    notation: str | None = None
    mirror: str | None = None
    tied: tuple[str, ...] = ()


@dataclass
class DetectionRequest:
    """The games of one file, or one game by itself, given by their places in some Entries."""

    games: Sequence[int]
    expected: str | None = None  # taken if most words are moves in it
    allowed: int = 0  # as `notation_mask` gives them; 0 for any
    has_tags: bool = False


def make_kernel_games(texts: Sequence[str], syntax: Syntax = Syntax.TEXT, rules: int = 0) -> KernelGames:
    """Games from the empty board, with X to start."""
    setups = np.zeros(len(texts), GAME_OPTIONS)
    setups["syntax"] = syntax
    setups["rules"] = rules
    return KernelGames(StringColumn.from_strings(texts), StringColumn.empty(len(texts)), setups)


def notation_scores(entries: KernelGames, notations: Array, rules: Array | None = None) -> Array:
    """The kernel's survey of each game (a row) in each of its notations (a row of numbers for every game).

    `rules` has a rule set for each column, to use instead of the games' own.
    A text is first taken apart by the grammar, unless the kernel reads it whole in all of them or in a likely one:
    pairs with one digit missing can still be read whole, as indexes that break the send rule.
    """
    games, width = notations.shape
    tried = entries[np.repeat(np.arange(games), width)]
    tried.options["notation"] = notations.ravel()
    if rules is not None:
        tried.options["rules"] = np.tile(rules, games)
    found = kernel.score_notations(tried).reshape(games, width)
    is_read = (found["needs_grammar"] == 0) & (found["unread"] == 0)
    is_likely = 2 * found["score"] + 1 >= found["words"]
    is_whole = is_read.all(axis=1) | (is_read & is_likely).any(axis=1)
    if is_fast_path_disabled():
        is_whole &= entries.options["syntax"] == Syntax.MOVE_LIST
    messy = np.flatnonzero(~is_whole & (entries.options["syntax"] != Syntax.UNREADABLE))
    if len(messy):
        again = tried[(messy[:, None] * width + np.arange(width)).ravel()]
        setups = again.options.reshape(-1, width)
        again.moves = StringColumn.from_strings(
            [text for row, game in enumerate(messy.tolist()) for text in _relisted(entries, game, setups[row])]
        )
        again.options["syntax"] = Syntax.MOVE_LIST
        found[messy] = kernel.score_notations(again).reshape(-1, width)
    return found


def _relisted(entries: KernelGames, game: int, setups: Array) -> list[str]:
    """One game's main line as the notation of each of these setups would group its words."""
    words = parse_movetext(entries.moves.text(game), Syntax(setups["syntax"][0])).main.moves[:SAMPLE_WORDS]
    has_position = bool(entries.starts.sizes[game])
    return [
        _listed_moves(resolve_moves(words, notation, has_position), notation)
        for notation in map(notation_from_options, setups)
    ]


def _listed_moves(moves: list[MoveNode], notation: Notation) -> str:
    squares = [move.square for move in moves if move.square != PASS]
    return make_move_list(["?" if square == UNRESOLVED else notation.square_names[square] for square in squares])


def is_mostly_moves(found: Array) -> Array:
    """Whether most words of these surveys are moves."""
    return np.asarray(2 * found["unread"] < found["words"])


def detect_notations(entries: KernelGames, questions: Sequence[DetectionRequest]) -> list[Detection]:
    samples = _samples(entries, questions)
    answers = [
        Detection(question.expected) if is_kept else None
        for question, (_, is_kept) in zip(questions, samples, strict=True)
    ]
    open_samples = {place: games for place, (games, is_kept) in enumerate(samples) if not is_kept}
    games = np.array([game for sample in open_samples.values() for game in sample], np.intp)
    every = np.broadcast_to(np.arange(len(NOTATIONS_BY_NUMBER)), (len(games), len(NOTATIONS_BY_NUMBER)))
    found = notation_scores(entries[games], every)
    is_flat = (entries.options["rules"][games] & RECURSIVE_BIT == 0).tolist()
    scores = found["score"].tolist()
    moves = (found["words"] - found["unread"]).tolist()
    start = 0
    for place, sample in open_samples.items():
        rows = [row for row in range(start, start + len(sample)) if is_flat[row]]
        start += len(sample)
        if not rows:
            answers[place] = Detection("board-cell" if sample else None)
            continue
        best = _best_readings(questions[place], [scores[row] for row in rows], [moves[row] for row in rows])
        answers[place] = _chosen(best, found["fingerprint"], rows, entries, games, questions[place])
    return [answer or Detection() for answer in answers]


def _samples(entries: KernelGames, questions: Sequence[DetectionRequest]) -> list[tuple[list[int], bool]]:
    """The first games of each question that have any words, and whether they are in the promised notation."""
    firsts = [question.games[:SAMPLE_GAMES] for question in questions]
    games = np.array([game for some in firsts for game in some], np.intp)
    promised = [NOTATION_NUMBERS[question.expected or "grid"] for question in questions]
    tried = entries[games]
    tried.options["notation"] = np.repeat(promised, [len(some) for some in firsts])
    found = kernel.score_notations(tried)
    # A text that the kernel declines has about a word in every four bytes.
    guessed = (tried.moves.sizes + 3) // 4 * (tried.options["syntax"] != Syntax.UNREADABLE)
    sizes = iter(np.where(found["needs_grammar"], guessed, found["words"]).tolist())
    samples = [_enough(some, [next(sizes) for _ in some]) for some in firsts]

    asked = [place for place, question in enumerate(questions) if _may_keep_promise(question)]
    owners = np.repeat(np.array(asked, np.intp), [len(samples[place]) for place in asked])
    sampled = np.array([game for place in asked for game in samples[place]], np.intp)
    found = notation_scores(entries[sampled], np.array(promised, np.intp)[owners, None])[:, 0]
    unread, words = (np.bincount(owners, found[name], len(questions)) for name in ("unread", "words"))
    return list(zip(samples, (2 * unread < words).tolist(), strict=True))


def _may_keep_promise(question: DetectionRequest) -> bool:
    return bool(question.expected and (question.allowed or _ANY) >> NOTATION_NUMBERS[question.expected] & 1)


def _enough(games: Sequence[int], sizes: list[int]) -> list[int]:
    sample, words = [], 0
    for game, size in zip(games, sizes, strict=True):
        if size and words < SAMPLE_WORDS:
            sample.append(game)
            words += size
    return sample


def _best_readings(question: DetectionRequest, scores: list[list[int]], moves: list[list[int]]) -> list[Notation]:
    """Of the allowed notations in which any word is a move, those with the highest score."""
    allowed = question.allowed or _ANY
    totals = map(sum, zip(*scores, strict=True))
    has_moves = map(any, zip(*moves, strict=True))
    fitting = {
        number: total
        for number, (total, fit) in enumerate(zip(totals, has_moves, strict=True))
        if fit and allowed >> number & 1
    }
    highest = max(fitting.values(), default=0)
    return [NOTATIONS_BY_NUMBER[number] for number, total in fitting.items() if total == highest]


def _chosen(
    best: list[Notation],
    fingerprints: Array,
    rows: list[int],
    entries: KernelGames,
    games: Array,
    question: DetectionRequest,
) -> Detection:
    if not best:
        first_words = _words_of(entries, games[rows[0]])[:9]
        return Detection(
            "board-cell" if any(notation_for_levels("", 3).parse(word) is not None for word in first_words) else None
        )
    if len(_unmirrored(best)) > 1:
        first_word = "".join(_words_of(entries, games[rows[0]])[:1])
        best = [notation for notation in best if not _is_unusual(first_word, notation)] or best
    distinct = _unmirrored(best)
    if len(distinct) > 1 and len({fingerprints[rows, NOTATION_NUMBERS[each.name]].tobytes() for each in distinct}) > 1:
        names = tuple(notation.name for notation in distinct)
        is_numbered = any(_MOVE_NUMBER.search(text) for text in entries.moves[games[rows]].tolist())
        return Detection("grid") if "grid" in names and (question.has_tags or is_numbered) else Detection(tied=names)
    mirror = next((notation.name for notation in best if notation.mirror_of == distinct[0].name), None)
    return Detection(distinct[0].name, mirror)


def _unmirrored(notations: list[Notation]) -> list[Notation]:
    """A mirror image scores the same except from a start position, and the first of the pair stands for both."""
    names = [notation.name for notation in notations]
    return [notation for notation in notations if notation.mirror_of not in names]


def _words_of(entries: KernelGames, game: int) -> list[str]:
    text = re.sub(r"\{[^}]*\}?|\x01[^\0]*", " ", entries.moves.text(game)[:2000])
    return _FIRST_WORD.findall(text.replace(TERMINATOR, " "))


def _is_unusual(word: str, notation: Notation) -> bool:
    """A spelling that is read, but loses a tie: "42" for the pair 4,2, or "4,2" for two indexes."""
    if notation.joiner == "," and "," in notation.square_names[0]:
        return word.isdigit() and len(word) == 2
    return notation.numeric and not notation.joiner and len(word) == 3 and "," in word
