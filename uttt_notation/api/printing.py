"""What is made for paper: score sheets, their workbooks, and sheets of puzzles."""

from collections.abc import Iterable
from pathlib import Path

from ..basics.errors import UtttError
from ..files.output import whole_file
from ..game.rules import parse_rules
from ..notations.moves import notation_named, reading
from ..records.batch import Batch
from ..records.trees import records_of
from ..render.canvas import image_kind
from ..render.paper import paper_size, write_puzzle_sheet, write_score_sheet
from ..render.workbook import write_workbook


def write_sheet(output: str, notation: str, rules: str, paper: str, games: int) -> None:
    kind, rule_set = image_kind(output, ("pdf", "xlsx")), parse_rules(rules)
    spelling = reading(notation_named(notation).name, rule_set.levels)
    if kind == "xlsx" and Path(output).exists():
        raise UtttError(f"{output} exists and may hold games that somebody typed in; delete it, or choose another name")
    with whole_file(output) as stream:
        if kind == "pdf":
            write_score_sheet(stream, rule_set, spelling, paper)
        else:
            write_workbook(stream, rule_set, spelling, games)


def write_puzzles(output: str, puzzles: Iterable[Batch], paper: str) -> int:
    """Returns how many there were. With none, nothing is written."""
    paper_size(paper)  # a wrong one is refused before the search
    records = [record for batch in puzzles for record in records_of(batch)]
    if records:
        with whole_file(output) as stream:
            write_puzzle_sheet(stream, records, paper)
    return len(records)
