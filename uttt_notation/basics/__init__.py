"""What every other part needs: errors, notes, limits, harmless text and threads."""
