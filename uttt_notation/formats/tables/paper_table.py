"""Gives the writer of score workbooks the heading by which their grid is recognised."""

from ..table_layouts.score_sheet import GRID_HEADING

__all__ = ["GRID_HEADING"]
