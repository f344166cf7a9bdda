"""The zip container that workbooks and NumPy archives share."""

import zipfile
from typing import IO

from ..basics import limits
from ..basics.errors import file_error

ZIP_MAGIC = b"PK\x03\x04"


def open_zip(file: IO[bytes], name: str, most: int) -> zipfile.ZipFile:
    """Open a zip whose content is at most `most` bytes. zipfile never gives more than a member declares."""
    try:
        archive = zipfile.ZipFile(file)
    except Exception as error:  # a damaged index fails in many ways
        raise file_error(name, f"the file is damaged or cut off ({error})") from None
    size = sum(member.file_size for member in archive.infolist())
    if size > most:
        cause = f"too large: it unpacks to {size // limits.MIB:,} MiB, and the limit is {most // limits.MIB}"
        raise file_error(name, cause)
    return archive
