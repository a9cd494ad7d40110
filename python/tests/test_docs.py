"""Runs the `python` samples of the README and the docs, and tries a wheel as a user would.

A sample with an import of its own starts a program, and one without goes on with the last.
A comment after `print` is what that line must print.
"""

import os
import re
import subprocess
import sys
import venv

import pytest
from support import ROOT, run_python


def programs_of(page):
    programs = []
    for code in re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        if not programs or re.search("^(import|from) ", code, re.M):
            programs.append("")
        programs[-1] += code
    return programs


def check_sample(code, folder, python=sys.executable):
    printed = run_python(code, python, cwd=folder).splitlines()
    promised = re.findall(r"print\(.*\)  # (.*)", code)
    assert [line for line in printed if line in promised] == promised


SAMPLES = [
    pytest.param(code, id=f"{page.name}-{index}")
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for index, code in enumerate(programs_of(page))
]

#: Uses each file of the engine that is found by its path: threads' scripts, and the binaries.
EVERY_PART = """
import worldfork
assert "site-packages" in worldfork.__file__
wall = {"shape": {"kind": "box", "size": [2, 2, 0.2]}, "position": [0, 1, 0]}
with worldfork.Batch({"kind": "spatial", "destructibles": [wall]}) as batch:
    print(batch.step([], 2).frames)  # [2]
spec = {"seeds": [1], "maxFrames": 2, "variants": [{"algorithm": "random"}]}
report = worldfork.run_experiment(spec, scenes=["racing", "cheetah", "crane"], jobs=1)
print([trial["frames"] for trial in report.trials])  # [2, 2, 2]
ball = "<mujoco><worldbody><body><freejoint/><geom size='1'/></body></worldbody></mujoco>"
with worldfork.Batch({"kind": "robot", "xml": ball}, 2, threads=2) as batch:
    print(batch.step([[], []], 2).frames)  # [2 2]
"""


@pytest.mark.parametrize("code", SAMPLES)
def test_a_sample_runs(code, tmp_path):
    check_sample(code, tmp_path)


def test_a_wheel_works_in_an_empty_environment(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT / "python", check=True)
    venv.create(tmp_path / "empty", symlinks=os.name == "posix")
    python = tmp_path / "empty" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    pip = [sys.executable, "-m", "pip", "--python", python]
    subprocess.run([*pip, "install", "--no-compile", *tmp_path.glob("*.whl")], check=True)
    check_sample(programs_of(ROOT / "docs/python.md")[0] + EVERY_PART, tmp_path, python)
