"""The package as users get it: installed, started, and as its manual describes it."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest
from support import ROOT, require, run

import sumtrace

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# A block that needs the user's own data or server is marked `text`, and is not run.
EXAMPLES = re.compile(r"^```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def test_starting_imports_nothing_heavy():
    code = (
        "import sys; from sumtrace.cli.main import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sumtrace.cli.tracsum" in loaded
    assert not {"numpy", "spacy", "rich", "openai", "onnxruntime", "torch"} & set(loaded)


def test_version_and_public_names():
    assert run("--version").stdout == f"sumtrace {sumtrace.__version__}\n"
    assert all(callable(getattr(sumtrace, name)) for name in sumtrace.__all__)


@pytest.mark.parametrize(
    "command", "demo,tracsum,rouge,generate longdoc,generate tracsum,calibrate,compare,report,merge".split(",")
)
def test_help_has_an_example(command):
    assert f"  sumtrace {command}" in run(*command.split(), "--help").stdout


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color(no_color, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    example = ROOT / "src/sumtrace/example"
    assert ("\x1b" in run("rouge", example / "papers.jsonl", example / "summaries.jsonl").stdout) != bool(no_color)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_manual(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists(), target


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLES.search(page.read_text(encoding="utf-8"))], ids=lambda page: page.name
)
def test_examples_in_the_manual(page, tmp_path):
    assert run("demo", "--copy-to", tmp_path / "example").exit_code == 0
    environment = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])}
    for language, code in EXAMPLES.findall(page.read_text(encoding="utf-8")):
        command = ["bash", "-euo", "pipefail", "-c", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, code + done.stderr[-2000:]


@pytest.mark.slow
def test_a_wheel_and_a_git_install_run_outside_the_checkout(tmp_path):
    require(shutil.which("git") and (ROOT / ".git").exists(), "a git checkout")
    subprocess.run(["git", "clone", "-q", ROOT, tmp_path / "clone"], check=True)
    subprocess.run(
        [sys.executable, "-m", "build", "-o", tmp_path / "dist", tmp_path / "clone"], check=True, capture_output=True
    )
    venv.create(tmp_path / "venv", with_pip=True)
    pip, command = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/sumtrace"

    def scores(*arguments):
        done = subprocess.run([command, *arguments, "--json"], cwd=tmp_path, capture_output=True, text=True, check=True)
        assert "plain Python" not in done.stderr
        return json.loads(done.stdout)["scores"]

    for source in (next((tmp_path / "dist").glob("*.whl")), f"git+{ROOT.as_uri()}"):
        subprocess.run([pip, "install", "-q", source], check=True, capture_output=True)
        subprocess.run([command, "demo", "--copy-to", tmp_path], check=True)
        assert scores("rouge", "papers.jsonl", "summaries.jsonl", "--protocol", "perl", "--stem")["rouge1"] > 50
        assert scores("tracsum", "gold.jsonl", "careful.jsonl", "--no-cache")["claim_recall"] > 0.8
        subprocess.run([pip, "uninstall", "-qy", "sumtrace"], check=True, capture_output=True)
    assert not list((tmp_path / "venv").glob("lib/*/site-packages/torch"))
    without_compiler = os.environ | {"CC": "false"}
    subprocess.run([pip, "install", "-q", tmp_path / "clone"], env=without_compiler, check=True, capture_output=True)
    assert (
        "plain Python"
        in subprocess.run([command, "demo", "--judge", "none"], capture_output=True, text=True, check=True).stderr
    )
