"""Builds the ROUGE kernel. Where it cannot be compiled, the install goes on and the Python twin serves."""

import os
from pathlib import Path

from setuptools import Extension, setup

NATIVE = Path("src/sumtrace/overlap/native")

setup(
    ext_modules=[
        Extension(
            "sumtrace.overlap._kernel",
            sources=sorted(path.as_posix() for path in NATIVE.glob("*.c")),
            depends=sorted(path.as_posix() for path in NATIVE.glob("*.h")),
            extra_compile_args=[] if os.name == "nt" else ["-O3", "-fvisibility=hidden"],
            optional=True,
        )
    ]
)
