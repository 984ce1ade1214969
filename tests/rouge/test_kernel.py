import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import EXAMPLE, ROOT, require, run_json

from sumtrace.overlap.engine import compiled_kernel

FUZZER = Path(__file__).with_name("fuzz_kernel.py")


def fuzz(rounds, *paths, **variables):
    environment = os.environ | variables | {"PYTHONPATH": os.pathsep.join(map(str, [*paths, ROOT / "tests"]))}
    done = subprocess.run([sys.executable, FUZZER, str(rounds)], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def test_the_kernel_equals_its_twin():
    require(compiled_kernel(), "the compiled kernel")
    assert "_kernel" in fuzz(60)


@pytest.mark.slow
def test_fuzzing_under_address_sanitizer(tmp_path):
    require(sys.platform == "linux" and shutil.which("gcc"), "gcc on Linux")
    package = shutil.copytree(ROOT / "src/sumtrace", tmp_path / "sumtrace", ignore=shutil.ignore_patterns("*.so"))
    flags = ["-shared", "-fPIC", "-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    flags += ["-DSUMTRACE_EXACT_ARRAYS", "-I", sysconfig.get_path("include"), "-o", package / "overlap/_kernel.so"]
    subprocess.run(["gcc", *flags, *(package / "overlap/native").glob("*.c")], check=True)
    libraries = [
        subprocess.check_output(["gcc", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    ]
    used = fuzz(300, tmp_path, LD_PRELOAD=" ".join(libraries), ASAN_OPTIONS="detect_leaks=0", PYTHONMALLOC="malloc")
    assert used.startswith(str(tmp_path))


def test_the_twin_serves_with_a_notice_where_nothing_was_compiled():
    arguments = ["rouge", EXAMPLE / "papers.jsonl", EXAMPLE / "summaries.jsonl", "--protocol", "perl", "--stem"]
    without = "import sys; sys.modules['sumtrace.overlap._kernel'] = None; from sumtrace.cli.main import main; main()"
    done = subprocess.run([sys.executable, "-c", without, *arguments, "--json"], capture_output=True, text=True)
    assert done.stderr.count("plain Python") == 1
    assert json.loads(done.stdout) == run_json(*arguments)
