"""Makes users' text harmless for a terminal or a page."""

import re

# Control codes, and the marks that reverse the direction of what follows.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The same number of characters, none of which a terminal or an XML file would act on."""
    return _UNPRINTABLE.sub("\ufffd", text)
