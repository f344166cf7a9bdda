"""Contains the lark grammars that define the text formats. The C kernel is a faster equivalent for tidy games."""
