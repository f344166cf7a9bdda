"""Boards, figures and pages. Nothing here computes a statistic or applies a rule."""
