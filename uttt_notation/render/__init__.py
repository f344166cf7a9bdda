"""Presents games and statistics to people: as text, as figures, as sheets to print, and as HTML pages.

Nothing here applies a rule or defines a statistic. The pages are built from templates/, and scripts/ has their
JavaScript.
"""
