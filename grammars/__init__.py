"""The lark grammars that define the text formats."""
