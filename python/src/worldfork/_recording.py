import io
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._arguments import FilePath, Json, absolute, plugin_paths
from ._batch import Observation
from ._engine import Remote, Resource
from ._errors import WorldforkError
from ._tree import Futures, read_futures


class Recording(Resource):
    """A recording from the command line, the Lab or a `Run`, read piece by piece.

    Only `verify` and `transitions` simulate, and so need the scene's plugins.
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
        from_end = -self.frames <= index < 0
        return dict(self._remote.call("frame", index + self.frames if from_end else index))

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
