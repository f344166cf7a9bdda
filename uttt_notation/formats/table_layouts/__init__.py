"""Finds the games in a table of text cells, whichever file format the table came from.

reader.py is the entry point. detection.py finds which cells are moves, by trying the layouts that the headings
(from_headings.py) and the cells (from_cells.py) suggest. column_plan.py then gives every other column its purpose.
Finally, the module for that shape of table builds the games: game_rows.py, move_rows.py, board_rows.py,
score_sheet.py or sheet_grids.py.
"""
