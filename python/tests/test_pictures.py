import base64
import re

import numpy as np
import pytest
from support import refused

from worldfork import Batch, Recording, Run, Scene

BALL = {
    "kind": "spatial",
    "camera": {"position": [0, 0, 10]},
    "bodies": [
        {
            "name": "ball",
            "color": "#ff0000",
            "colliders": [{"shape": {"kind": "sphere", "radius": 1}}],
        }
    ],
}


def middle_of_red(picture):
    return np.argwhere((picture[..., 0] > 60) & (picture[..., 2] < 20)).mean(axis=0) + 0.5


def test_a_recording_draws_itself(tmp_path):
    scene = Scene(BALL)
    with Run(scene, planner="none", record=tmp_path / "fall.wfr") as run:
        run.play(0.2)
        drop = -run.inspect()["bodies"][0]["y"]
    with Recording(tmp_path / "fall.wfr") as recording, Batch(scene) as batch:
        first = recording.render(0, width=120)
        assert (first == batch.render(width=120, height=90)).all()
        assert middle_of_red(first) == pytest.approx([45, 60], abs=0.3)
        # At 10 m, with 40° of view over 480 pixels, a metre is 66 of them.
        assert middle_of_red(recording.render()) == pytest.approx([240 + 66 * drop, 320], abs=1)

        assert recording.render_to_file(tmp_path / "fall.gif", width=40, fps=10) == 3
        assert (tmp_path / "fall.gif").read_bytes()[:10] == b"GIF89a\x28\0\x1e\0"
        with refused("INVALID_ARGUMENT", ".webm"):
            recording.render_to_file(tmp_path / "fall.avi")
        [data] = re.findall('<img src="data:image/gif;base64,(.*?)"', recording._repr_html_())
        assert base64.b64decode(data).startswith(b"GIF89a")
    assert recording._repr_html_() is None
