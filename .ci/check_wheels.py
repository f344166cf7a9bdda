"""Check that each wheel contains a complete kernel for the system that its name promises, and no other build output.

    python .ci/check_wheels.py dist/*.whl

We cannot run most of these libraries, so the check reads their headers and looks for the names that they export.
"""

import re
import struct
import sys
from pathlib import Path
from zipfile import ZipFile

KERNEL_SOURCES = Path(__file__).parents[1] / "uttt_notation/kernel/src"
# Any file in a wheel that has another suffix is taken to be build output.
SOURCE_SUFFIXES = {".py", ".pyi", ".typed", ".lark", ".npz", ".html", ".css", ".js", ".json"}

# The platform tags that we publish, each with the format of its library and that format's code for the processor.
EXPECTED_HEADERS = {
    "manylinux2014_x86_64.manylinux_2_17_x86_64": ("ELF", 0x3E),
    "manylinux2014_aarch64.manylinux_2_17_aarch64": ("ELF", 0xB7),
    "musllinux_1_2_x86_64": ("ELF", 0x3E),
    "musllinux_1_2_aarch64": ("ELF", 0xB7),
    "macosx_11_0_x86_64": ("Mach-O", 0x01000007),
    "macosx_11_0_arm64": ("Mach-O", 0x0100000C),
    "win_amd64": ("PE", 0x8664),
    "win_arm64": ("PE", 0xAA64),
}


def read_header(library):
    """Return the file format and the processor code of a shared library, or None if its format is unknown."""
    if library.startswith(b"\x7fELF"):
        return "ELF", struct.unpack_from("<H", library, 18)[0]
    if library.startswith(b"\xcf\xfa\xed\xfe"):
        return "Mach-O", struct.unpack_from("<I", library, 4)[0]
    if library.startswith(b"MZ"):
        [header_offset] = struct.unpack_from("<I", library, 0x3C)
        return "PE", struct.unpack_from("<H", library, header_offset + 4)[0]
    return None


def exported_names():
    source = "".join(path.read_text("utf-8") for path in KERNEL_SOURCES.glob("*.c"))
    return re.findall(r"^EXPORT [^(]*\b(uttt_\w+)\(", source, re.MULTILINE)


def find_problems(path):
    """Yield a sentence for each thing that is wrong with a wheel."""
    platform_tag = path.stem.rpartition("-")[2]
    if platform_tag not in EXPECTED_HEADERS:
        yield f"We do not publish the platform {platform_tag}."
        return
    library_name = "uttt_notation/kernel/libuttt" + (".dll" if platform_tag.startswith("win") else ".so")
    with ZipFile(path) as wheel:
        package_files = [name for name in wheel.namelist() if ".dist-info/" not in name]
        build_output = {name for name in package_files if Path(name).suffix not in SOURCE_SUFFIXES}
        if build_output != {library_name, "uttt_notation/kernel/uttt.wasm"}:
            yield f"It should have one library and the WebAssembly, but it has {sorted(build_output)}."
            return
        library = wheel.read(library_name)

    if read_header(library) != EXPECTED_HEADERS[platform_tag]:
        yield "Its library is for another system or processor."
    if "linux" in platform_tag and (b"GLIBC_" in library) != platform_tag.startswith("manylinux"):
        yield "Its library is linked against the wrong C library."
    if b".debug_info" in library:
        yield "Its library contains debug data."
    if missing := [name for name in exported_names() if f"{name}\0".encode() not in library]:
        yield f"Its library does not export {', '.join(missing)}."


if __name__ == "__main__":
    problems = [f"{name}: {problem}" for name in sys.argv[1:] for problem in find_problems(Path(name))]
    sys.exit("\n".join(problems) or None)
