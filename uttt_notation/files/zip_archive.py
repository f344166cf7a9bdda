"""Opens the zip container that Excel workbooks and NumPy archives are stored in, and checks its size."""

import zipfile
from typing import IO

from ..basics import limits
from ..basics.errors import file_error

ZIP_MAGIC = b"PK\x03\x04"


def open_zip(file: IO[bytes], name: str, max_bytes: int) -> zipfile.ZipFile:
    """Open a zip file. Raises ReadError if it is damaged, or if it unpacks to more than `max_bytes`.

    It is enough to check the sizes that the archive declares, because zipfile never returns more than that.
    """
    try:
        archive = zipfile.ZipFile(file)
    except Exception as error:  # A damaged index raises many kinds of exception.
        raise file_error(name, f"the file is damaged or cut off ({error})") from None
    size = sum(member.file_size for member in archive.infolist())
    if size > max_bytes:
        cause = f"too large: it unpacks to {size // limits.MIB:,} MiB, and the limit is {max_bytes // limits.MIB}"
        raise file_error(name, cause)
    return archive
