"""The workbook that matches the printed score sheet, a sheet a game."""

from itertools import product
from typing import IO

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from ..formats.tables.paper_table import GRID_HEADING
from ..formats.tables.xlsx import HELP_SHEET
from ..game.rules import Rules
from ..notations.moves import Notation
from .printed_sheets import instructions, sheet_rows

_THIN = Side("thin", "999999")
_THICK = Side("medium", "000000")
_BOLD = Font("Calibri", 11, bold=True)


def write_workbook(stream: IO[bytes], rules: Rules, notation: Notation, games: int) -> None:
    book = Workbook()
    guide = book.worksheets[0]
    guide.title = HELP_SHEET
    guide.column_dimensions["A"].width = 110
    steps = [
        "Type each paper score sheet into a Game sheet of its own. Sheets left empty are passed over.",
        "Type its moves, or else its grid: the number of each mark, or just X and O for the last position.",
        "The cells are formatted as text, so that 5-3 does not turn into a date. Pasting may undo that.",
        "Then check the games with: uttt validate FILE.xlsx",
    ]
    for sentence in [*steps, *instructions(rules, notation), "", f"The rules ({rules}):", *rules.describe()]:
        guide.append([sentence])
        guide.cell(guide.max_row, 1).alignment = Alignment(wrap_text=True)
    for number in range(1, games + 1):
        _game_sheet(book.create_sheet(f"Game {number}"), rules, notation)
    for sheet in book.worksheets:  # printed a page wide, and a page long unless the game is recursive
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
        sheet.page_setup.fitToHeight = 0 if rules.recursive else 1
    book.save(stream)


def _game_sheet(sheet: Worksheet, rules: Rules, notation: Notation) -> None:
    labels = dict.fromkeys(("Player X", "Player O", "Date", "Who started?", "Who won?", "Round"))
    for row in [*labels.items(), ("Rules", str(rules)), ("Notation", notation.name), ("No.", "X", "O")]:
        sheet.append(row)
    for row_number in range(1, 10):
        sheet.cell(row_number, 1).font = _BOLD
    for number in range(1, sheet_rows(rules) + 1):
        sheet.cell(9 + number, 1, number).alignment = Alignment(horizontal="center")
    for cell in [
        *(row[0] for row in sheet["B1:B8"]),
        *(cell for row in sheet[f"B9:C{9 + sheet_rows(rules)}"] for cell in row),
    ]:
        cell.number_format = "@"
        cell.border = Border(_THIN, _THIN, _THIN, _THIN)
    sheet["B9"].font = sheet["C9"].font = _BOLD
    sheet["A9"].alignment = Alignment(horizontal="center")
    for address, choices in (("B4", "X,O"), ("B5", "X,O,Draw")):
        validation = DataValidation("list", f'"{choices}"', allow_blank=True)
        validation.add(address)
        sheet.add_data_validation(validation)
    for column, width in zip("ABC", (14, 20, 20), strict=True):
        sheet.column_dimensions[column].width = width
    if not rules.recursive:
        _grid(sheet, top=10, left=5)


def _grid(sheet: Worksheet, top: int, left: int) -> None:
    sheet.cell(top - 1, left, GRID_HEADING).font = _BOLD
    for row, column in product(range(9), repeat=2):
        cell = sheet.cell(top + row, left + column)
        edges = column % 3 == 0, column % 3 == 2, row % 3 == 0, row % 3 == 2
        left_side, right_side, top_side, bottom_side = (_THICK if is_edge else _THIN for is_edge in edges)
        cell.border = Border(left_side, right_side, top_side, bottom_side)
        cell.alignment = Alignment(horizontal="center", vertical="center")
        sheet.column_dimensions[get_column_letter(left + column)].width = 5
        sheet.row_dimensions[top + row].height = 26
