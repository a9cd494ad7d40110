import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import worldfork

ROOT = Path(__file__).parents[2]
PLUGINS = ROOT / "examples/plugins"
#: A preset of each kind.
KINDS = ["racing", "cheetah", "crane"]

#: A craft in a small room, where random actions end an episode within a second or two.
ROOM = {
    "name": "Room",
    "size": [6, 6],
    "physics": {"lethal_walls": True},
    "bodies": [{"position": [3, 3], "controlled": True}],
}


def random_actions(scene, *shape, seed=0):
    size = (*shape, len(scene.channels))
    uniform = np.random.default_rng(seed).uniform(scene.action_low, scene.action_high, size)
    return uniform.astype(np.float32)


def hashes(batch):
    return [batch.hash(world) for world in range(batch.worlds)]


@contextmanager
def refused(code, text=None):
    with pytest.raises(worldfork.WorldforkError, match=text) as caught:
        yield
    assert caught.value.code == code


def cli(*args):
    command = ["node", ROOT / "dist/cli/main.js", *map(str, args), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def run_python(code, python=sys.executable, **options):
    """What a program prints. It must succeed, and complain of nothing."""
    done = subprocess.run([python, "-c", code], capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout
