import base64
import html
import io
import math
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arguments import Bytes, FilePath, Json, absolute, given, plugin_paths
from ._batch import Observation
from ._engine import Remote, Resource
from ._errors import WorldforkError
from ._tree import Futures, read_futures

#: A notebook keeps its pictures in its own file, so they are small, and a long run plays faster.
NOTEBOOK_WIDTH, NOTEBOOK_FPS, NOTEBOOK_SECONDS = 360, 15, 8


class Recording(Resource):
    """A recording from the command line, the Lab or a `Run`, read piece by piece.

    Only `verify` and `transitions` simulate, and so need the scene's plugins. In a notebook it
    shows itself as an animation.
    """

    def __init__(self, path: FilePath, *, plugins: Iterable[FilePath] = ()) -> None:
        self._plugins = plugin_paths(plugins)
        self._remote = Remote("openRecording", absolute(path))
        #: The scene's JSON, the planner, its settings, the seed and the like.
        self.setup: Json = self._remote.call("setup")
        #: Frame 0 is the first world, and each step and each cut adds one.
        self.frames: int = self._remote.call("frames")
        self.decisions: int = self._remote.call("decisions")
        #: The decisions whose trees were kept.
        self.trees: list[int] = self._remote.call("trees")
        #: What is missing from a file that was cut short or damaged.
        self.loss: Json | None = self._remote.call("loss")

    def frame(self, index: int) -> Json:
        """The `world`, its `hash`, and the `action` and `reward` that led to it."""
        return dict(self._remote.call("frame", self._counted_forward(index)))

    def render(
        self, index: int = -1, *, width: int | None = None, height: int | None = None
    ) -> Bytes:
        """A plain picture of a frame, as [row, column, RGB]. It is 640 × 480 by default."""
        size = given(width=width, height=height)
        picture = self._remote.call("render", self._counted_forward(index), size)
        pixels: Bytes = picture["pixels"]
        return pixels.reshape(picture["height"], picture["width"], 3)

    def render_to_file(
        self,
        path: FilePath,
        *,
        width: int | None = None,
        height: int | None = None,
        fps: int | None = None,
        speed: float | None = None,
        start: float | None = None,
        end: float | None = None,
        frame: int | None = None,
    ) -> int:
        """Writes a .gif, a .png of one `frame`, or through ffmpeg an .mp4 or a .webm.

        `start` and `end` are in simulated seconds. Returns the number of pictures.
        """
        options = given(width=width, height=height, fps=fps, speed=speed, start=start, end=end)
        if frame is not None:
            options["frame"] = self._counted_forward(frame)
        recording = self._remote.reference
        with closing(Remote("startRendering", recording, absolute(path), options)) as rendering:
            while not (pictures := rendering.call("advance")):
                pass
        return int(pictures)

    def decision(self, index: int) -> Json:
        return dict(self._remote.call("decision", index))

    def tree(self, decision: int) -> Futures:
        """A `SearchTree` if the planner was a Wave or `explore`."""
        if decision not in self.trees:
            message = f"The tree of decision {decision} was not kept."
            raise WorldforkError("NOT_FOUND", message, hint="Record with trees=True.")
        return read_futures(self._remote.call("tree", decision))

    def markers(self) -> list[Json]:
        """Events, notes and cuts, in the order of their frames."""
        return list(self._remote.call("markers"))

    def events(self) -> list[Json]:
        """What a policy logged."""
        return list(self._remote.call("events"))

    def verify(self) -> Json:
        """Simulates the run again. `verified` says whether every frame matches."""
        return dict(self._remote.apply("verifyRecording", self._plugins))

    def transitions(
        self, observation: Observation | Literal["bodies"] = "state"
    ) -> dict[str, NDArray[Any]]:
        """The arrays that `worldfork export` writes to an .npz file, with a row for each step."""
        data = self._remote.apply("exportRecording", observation, self._plugins)
        with np.load(io.BytesIO(data)) as arrays:
            return dict(arrays)

    def _counted_forward(self, index: int) -> int:
        return index + self.frames if -self.frames <= index < 0 else index

    def _repr_html_(self) -> str | None:
        """IPython's display protocol. More front ends play a GIF inside HTML than `image/gif`."""
        if self._remote.is_closed:
            return None
        seconds = (self.frames - 1) * self.setup["dt"]
        speed = max(1, math.ceil(round(seconds / NOTEBOOK_SECONDS, 3)))
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "recording.gif")
            self.render_to_file(path, width=NOTEBOOK_WIDTH, fps=NOTEBOOK_FPS, speed=speed)
            data = base64.b64encode(path.read_bytes()).decode()
        pace = f", at {speed}× speed" if speed > 1 else ""
        caption = html.escape(f"{self.setup['name']}: {seconds:.1f} s{pace}")
        return f'<img src="data:image/gif;base64,{data}" alt="{caption}"><br>{caption}'
