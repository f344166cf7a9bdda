"""Builds the compiled kernel. Without a C compiler the install still succeeds, and reading takes the plain path."""

import sys
from pathlib import Path

from setuptools import Extension, setup

KERNEL = Path("uttt_notation/kernel")
# No fused multiply-add: it would make a seeded search differ between processors.
FLAGS = (
    ["/std:c11"]
    if sys.platform == "win32"
    else ["-std=c11", "-O3", "-ffp-contract=off", "-fno-math-errno", "-fvisibility=hidden"]
)

setup(
    ext_modules=[
        Extension(
            "uttt_notation._kernel",
            sorted(path.as_posix() for path in KERNEL.glob("*.c")),
            depends=sorted(path.as_posix() for path in KERNEL.glob("*.h")),
            define_macros=[("Py_LIMITED_API", "0x030B0000")],
            extra_compile_args=FLAGS,
            py_limited_api=True,
            optional=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
