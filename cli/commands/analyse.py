"""`uttt analyse` reviews games with the engine, collects puzzles or errors from them, or adjudicates stopped ones."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, NamedTuple

import typer

from uttt_notation.basics.errors import UtttError
from uttt_notation.basics.text import format_count
from uttt_notation.basics.threads import run_in_order
from uttt_notation.engine.adjudication import (
    ADJUDICATION_EVALUATIONS,
    ADJUDICATION_NODES,
    Adjudication,
    adjudicate_game,
    needs_adjudication,
)
from uttt_notation.engine.game_values import ReviewBudget
from uttt_notation.engine.json_output import review_as_json
from uttt_notation.engine.proved_errors import find_error_positions
from uttt_notation.engine.puzzles import GRADES, check_grade, find_puzzle
from uttt_notation.engine.review import GameReview
from uttt_notation.files.output_file import atomic_write, check_not_an_input
from uttt_notation.game.state import NO_RESULT, RESULTS, SIDES, O, State, X
from uttt_notation.notations.moves import get_notation
from uttt_notation.pipeline.writer import GameWriter, choose_format
from uttt_notation.records.batch import Batch
from uttt_notation.records.batch_to_trees import batch_to_trees
from uttt_notation.records.game_tree import GameTree
from uttt_notation.referee.trees_to_batch import trees_to_batch
from uttt_notation.render.text_format import game_title

from ..console import print_json, print_note
from ..options import AsJson, Files, FilterFlags, Output, Paper, ReadFlags, To, ToNotation, flag
from ..output import goes_to_terminal, save_games
from ..progress import ProgressBar
from ..session import Session, open_session

# Without --win-in, the games take turns at preferring these lengths of win, so that a sheet has some of each.
_DEFAULT_PUZZLE_GRADES = GRADES[:4]


class _Analysis(NamedTuple):
    """What was made of one game."""

    json: dict[str, Any]  # what --json prints
    output: Batch | None  # the game with its review or its verdict, or any puzzle or errors that it has


def analyse(
    files: Files,
    read_flags: ReadFlags,
    filter_flags: FilterFlags,
    output: Output = None,
    to: To = None,
    to_notation: ToNotation = None,
    puzzles: Annotated[
        bool,
        flag("--puzzles", None, "Write puzzles instead: positions with exactly one winning move. -o may be a .pdf."),
    ] = False,
    win_in: Annotated[
        list[int] | None, flag("--win-in", "N", "Use only puzzles whose win takes N moves, from 1 to 6. Repeatable.")
    ] = None,
    errors: Annotated[
        bool,
        flag("--errors", None, "Write the position before each proved error of the --player instead, for `uttt test`."),
    ] = False,
    adjudicate: Annotated[
        bool,
        flag("--adjudicate", None, "Write only the games that stopped with no result, with the engine's verdicts."),
    ] = False,
    nodes: Annotated[
        int | None,
        flag(
            "--nodes",
            "N",
            f"How many positions the solver may visit in each game (default: {ReviewBudget.nodes:,}, "
            f"or {ADJUDICATION_NODES:,} with --adjudicate). Raise it to prove earlier moves.",
            min=0,
        ),
    ] = None,
    simulations: Annotated[
        int,
        typer.Option(
            min=1,
            max=1_000_000,
            metavar="N",
            help="How much to search for each move, on average. Raise it for better estimates.",
        ),
    ] = ReviewBudget.simulations,
    evaluations: Annotated[
        int | None,
        flag(
            "--evaluations",
            "N",
            "The search's budget as a total for each game, in positions. Use it instead of --simulations.",
            min=1,
        ),
    ] = None,
    paper: Paper = "A4",
    as_json: AsJson = False,
) -> None:
    """Review games: mark each error with ?!, ? or ??, say why it is one, and give a better line.

    Results are proved backwards from the end of the game as far as possible, and estimated before that.
    The games are written in the club's notation, or else in the one that they were read in.
    The same flags always give the same review. Recursive games cannot be reviewed.

    \b
    uttt analyse club.upgn -o analysed.upgn
    uttt analyse club.upgn --puzzles -o puzzles.pdf
    uttt analyse match.upgn --player mine --errors -o errors.upgn
    uttt analyse club/ --adjudicate -o club/adjudicated.upgn
    """
    if as_json and (puzzles or errors or output == "-"):
        raise UtttError("--json prints the value of each move; to get puzzles or games as JSON, use --to jsonl")
    _check_modes(puzzles, bool(win_in), errors, adjudicate, simulations != ReviewBudget.simulations, bool(evaluations))
    if nodes is None:
        nodes = ADJUDICATION_NODES if adjudicate else ReviewBudget.nodes
    with open_session(files, read_flags, filter_flags) as session:
        # Searching takes far longer than reading, so the bar counts the games that have been searched.
        session.bar.hidden = True
        bar = ProgressBar(None, hidden=goes_to_terminal(output) or (as_json and sys.stdout.isatty()))
        trees = _searchable_games(session, only_without_result=adjudicate)
        if puzzles:
            analyses = _find_puzzles(trees, nodes, win_in or [])
        elif errors:
            analyses = _find_errors(trees, nodes, session, has_player=bool(filter_flags.player))
        elif adjudicate:
            bar.hidden = True  # Each verdict is printed as it arrives.
            analyses = _adjudicate_games(trees, nodes, evaluations or ADJUDICATION_EVALUATIONS, is_quiet=as_json)
        else:
            budget = ReviewBudget(nodes, simulations, filter_flags.seed, evaluations)
            if to_notation and not choose_format(to, output, "upgn").writes_positions:
                # The reasons name squares, so they need the notation of the output.
                notation = get_notation(to_notation).name
                trees = (replace(tree, notation=notation) for tree in trees)
            analyses = _review_games(trees, budget)
        batches = _show_progress(analyses, bar, as_json)

        if puzzles and output and output.lower().endswith(".pdf"):
            check_not_an_input(output, session.collection.files)
            _save_puzzle_sheet(batches, output, paper)
        elif as_json and not output:
            for _ in batches:
                pass
        else:
            writer = GameWriter(choose_format(to, output, "upgn"), to_notation, session.notes, keep_notation=True)
            save_games(batches, writer, output, session, noun="puzzle" if puzzles else "position" if errors else "game")


def _check_modes(
    puzzles: bool, has_win_in: bool, errors: bool, adjudicate: bool, has_simulations: bool, has_evaluations: bool
) -> None:
    """Raise UtttError if these flags do not go together."""
    if has_win_in and not puzzles:
        raise UtttError("--win-in chooses among puzzles, so it needs --puzzles")
    if adjudicate and (puzzles or has_simulations):
        raise UtttError(
            "--adjudicate takes neither --puzzles nor --simulations; its budgets are --nodes and --evaluations"
        )
    if errors and (puzzles or adjudicate):
        raise UtttError("--errors cannot be combined with --puzzles or --adjudicate")
    if errors and (has_simulations or has_evaluations):
        raise UtttError("--errors uses only the solver, whose budget is --nodes")


def _searchable_games(session: Session, only_without_result: bool) -> Iterator[GameTree]:
    """Yield the games that the engine can search. Recursive games are left out, and count as invalid."""
    for games in session.collection.batches():
        batch = games.take(games["result"] == NO_RESULT) if only_without_result else games
        if recursive_count := int(batch.is_recursive.sum()):
            session.notes.add("recursive", "recursive games cannot be searched, so they are left out")
            session.invalid_count += recursive_count
        yield from batch_to_trees(batch.take(~batch.is_recursive))


def _review_games(trees: Iterable[GameTree], budget: ReviewBudget) -> Iterator[_Analysis]:
    """Review the games on all cores, and yield the reviews in order."""
    stop = bytearray(1)

    def review_game(tree: GameTree) -> _Analysis:
        review = GameReview(tree, budget, stop)
        return _Analysis(review_as_json(tree, review), trees_to_batch([review.annotated_tree()]))

    return run_in_order((partial(review_game, tree) for tree in trees), stop=stop)


def _adjudicate_games(trees: Iterable[GameTree], nodes: int, evaluations: int, is_quiet: bool) -> Iterator[_Analysis]:
    """Adjudicate games that have no result, on all cores. Unless it `is_quiet`, each verdict also gives a note."""
    stop = bytearray(1)
    passed_over = []

    def tasks() -> Iterator[Callable[[], Adjudication]]:
        for tree in trees:
            if needs_adjudication(tree):
                yield partial(adjudicate_game, tree, nodes, evaluations, stop)
            else:
                passed_over.append(f"{tree.file} game {tree.number}")

    has_verdicts = False
    for game, is_proved, value, why in run_in_order(tasks(), stop=stop):
        has_verdicts = True
        result = RESULTS[game.result]
        if not is_quiet:
            print_note(f"{game.file}: game {game.number}, {game_title(game.tags)} {result}. {why}")
        row = {"file": game.file, "game": game.number, "result": result, "proved": is_proved, "eval": value, "why": why}
        yield _Analysis(row, trees_to_batch([game]))
    if passed_over:
        print_note(
            f"left {format_count(len(passed_over), 'game')} without a result, such as {passed_over[0]}; a game is not "
            "adjudicated if it has no moves, was cut short at an illegal move, or has the tag ResultText"
        )
    elif not has_verdicts:
        print_note("no game needs adjudicating, because each has a result")


def _find_puzzles(trees: Iterable[GameTree], nodes: int, win_in: list[int]) -> Iterator[_Analysis]:
    """Look for one puzzle in each game, on all cores. If `win_in` is empty, a win of any length will do."""
    for grade in win_in:
        check_grade(grade)
    allowed_grades = win_in or GRADES
    preferred_grades = win_in or _DEFAULT_PUZZLE_GRADES
    stop = bytearray(1)

    def search_game(index: int, tree: GameTree) -> _Analysis:
        preferred = preferred_grades[index % len(preferred_grades)]
        grades = sorted(allowed_grades, key=lambda grade: (abs(grade - preferred), -grade))
        puzzle = find_puzzle(tree, nodes, grades, stop)
        return _Analysis({}, trees_to_batch([puzzle]) if puzzle else None)

    return run_in_order((partial(search_game, index, tree) for index, tree in enumerate(trees)), stop=stop)


def _find_errors(trees: Iterable[GameTree], nodes: int, session: Session, has_player: bool) -> Iterator[_Analysis]:
    """Find the proved errors of the chosen player, or else of both sides. A position that recurs is given once."""
    stop = bytearray(1)

    def chosen_sides(tree: GameTree) -> list[int]:
        is_chosen = session.collection.is_chosen_player
        return [side for side in (X, O) if not has_player or is_chosen(tree.tags.get(SIDES[side], "?"))]

    seen_states: set[State] = set()
    tasks = (partial(find_error_positions, tree, chosen_sides(tree), nodes, stop) for tree in trees)
    for positions in run_in_order(tasks, stop=stop):
        new_positions = [tree for tree in positions if tree.positions()[-1] not in seen_states]
        seen_states.update(tree.positions()[-1] for tree in new_positions)
        yield _Analysis({}, trees_to_batch(new_positions) if new_positions else None)


def _show_progress(analyses: Iterator[_Analysis], bar: ProgressBar, as_json: bool) -> Iterator[Batch]:
    """Yield the games to write. With `as_json`, also print each review as it arrives."""
    try:
        for count, analysis in enumerate(analyses, 1):
            bar.advance(1, f"analysed {count:,}")
            if as_json:
                print_json(analysis.json)
            if analysis.output:
                yield analysis.output
    finally:
        bar.clear()


def _save_puzzle_sheet(batches: Iterable[Batch], output: str, paper: str) -> None:
    from uttt_notation.render.pdf_page import paper_size  # This loads matplotlib.
    from uttt_notation.render.printed_sheets import write_puzzle_sheet

    paper_size(paper)  # Refuse a wrong size before the long search starts.
    puzzles = [tree for batch in batches for tree in batch_to_trees(batch)]
    if not puzzles:
        print_note("no position with just one winning move was found")
        return
    with atomic_write(output) as stream:
        write_puzzle_sheet(stream, puzzles, paper)
    print_note(f"wrote {format_count(len(puzzles), 'puzzle')} to {output}")
