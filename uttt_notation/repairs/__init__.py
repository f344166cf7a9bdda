"""Works out what an invalid game most likely was before somebody wrote it down wrongly. See docs/repair.md.

`ranking.find_repairs` is the entry point. It weighs corrections to single moves (`move_edits`) against explanations
that leave the moves alone, such as other rules (`setting_changes`).
"""
