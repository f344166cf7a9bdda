"""Small tools that every other package needs: errors, notes for the user, size limits, safe text and threads."""
