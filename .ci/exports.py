"""Checks that a kernel built for another system is that system's kind of file, and names each call that Python makes.

python .ci/exports.py PE|Mach-O|ELF LIBRARY
"""

import re
import sys
from pathlib import Path

MAGIC = {"PE": b"MZ", "Mach-O": b"\xcf\xfa\xed\xfe", "ELF": b"\x7fELF"}

kind, library = sys.argv[1], Path(sys.argv[2]).read_bytes()
bindings = "".join(path.read_text() for path in Path(__file__).parents[1].glob("uttt_notation/kernel/*.py"))
missing = [name for name in re.findall(r'function\(\s*"(\w+)"', bindings) if f"uttt_{name}\0".encode() not in library]
if not library.startswith(MAGIC[kind]) or missing:
    sys.exit(f"{sys.argv[2]} is not a {kind} library with every call; missing: {missing}")
