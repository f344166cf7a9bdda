"""From games as written to verdicts: the meaning of tags, telling the notation, and what is wrong in words."""
