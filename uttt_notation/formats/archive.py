"""The zip container that workbooks and NumPy archives share."""

from typing import IO, TYPE_CHECKING

from .. import limits
from .source import Source

if TYPE_CHECKING:
    import zipfile

ZIP_MAGIC = b"PK\x03\x04"


def checked_zip(file: IO[bytes], source: Source, most: int) -> "zipfile.ZipFile":
    """Open a zip whose content is at most `most` bytes. zipfile never gives more than a member declares."""
    import zipfile

    try:
        archive = zipfile.ZipFile(file)
    except Exception as error:  # a damaged index fails in many ways
        raise source.error(f"the file is damaged or cut off ({error})") from None
    size = sum(member.file_size for member in archive.infolist())
    if size > most:
        raise source.error(
            f"too large: it unpacks to {size // limits.MIB:,} MiB, and the limit is {most // limits.MIB}"
        )
    return archive
