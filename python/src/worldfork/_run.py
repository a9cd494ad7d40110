from collections.abc import Iterable, Mapping
from typing import Any

from numpy.typing import ArrayLike

from ._arguments import FilePath, Floats, Json, absolute, as_actions, given, plain
from ._engine import Remote, Resource
from ._objective import Cost, Objective
from ._scene import SceneSource, as_scene, reference_to


class Run(Resource):
    """One world, driven by a planner or by you, as `worldfork run` drives it.

    `planner` and its settings default to those that the scene recommends. `start` is a snapshot,
    a checkpoint or a recording to go on from. `record` is a file for the Lab, which with `trees`
    also gets each decision's search. `cost` and `models` are as for a `Planner`. Among the
    settings may be `jitter`, `state_noise`, `action_noise`, `delay_frames` and `model_mass`.
    """

    def __init__(
        self,
        scene: SceneSource,
        planner: str | None = None,
        *,
        start: bytes | None = None,
        record: FilePath | None = None,
        trees: bool = False,
        cost: Cost | None = None,
        models: Iterable[SceneSource] = (),
        plugins: Iterable[FilePath] = (),
        **settings: Any,
    ) -> None:
        self.scene = as_scene(scene, plugins)
        aim = self._objective = Objective(self.scene, cost, models, settings)
        options = given(planner=planner, settings=plain(aim.settings), futures=trees)
        taping = given(path=None if record is None else absolute(record), trees=trees)
        arguments = [reference_to(self.scene), options, start, taping, *aim.arguments()]
        self._remote = Remote("startRun", *arguments)

    def play(self, seconds: float | None = None) -> Json:
        """Lets the planner drive, by default for the time that the scene allows, or until the
        world ends. Returns the summary."""
        last_frame = self._remote.call("lastFrame", seconds)
        while not self._remote.call("play", last_frame):
            pass
        return self.summary()

    def step(self, action: ArrayLike, frames: int = 1) -> float:
        """Holds your own action, in place of the plan. Returns the reward."""
        held = as_actions(action, (len(self.scene.channels),), "channels")
        return float(self._remote.call("hold", held, frames))

    @property
    def terminal(self) -> bool:
        return bool(self._remote.call("run.terminal"))

    def summary(self) -> Json:
        """What `worldfork run --json` prints."""
        return dict(self._remote.call("run.summary"))

    def observe(self) -> Floats:
        """The `state` observation, unless the setting `observation` names the other."""
        observation: Floats = self._remote.call("run.world.observe")
        return observation

    def inspect(self) -> Json:
        return dict(self._remote.call("run.world.inspect"))

    def snapshot(self) -> bytes:
        return bytes(self._remote.call("run.world.snapshot"))

    def restore(self, snapshot: bytes) -> None:
        """Goes on from another world. A recording marks the cut."""
        self._remote.call("run.restore", snapshot)

    def checkpoint(self) -> bytes:
        """The world, the totals and the planner's search, for `start` or for `--from`."""
        return bytes(self._remote.call("checkpoint"))

    def command(self, command: Mapping[str, Any]) -> Any:
        """Sends a push, a query or the like to a 3D world, and returns its answer."""
        return self._remote.call("run.command", plain(command))

    def note(self, label: str) -> None:
        """Marks the present frame on the recording's timeline."""
        self._remote.call("note", label)

    def close(self) -> None:
        """Completes the recording, and raises if it could not be written."""
        try:
            if not self._remote.is_closed and self._remote.engine.is_idle:
                self._remote.call("finish")
        finally:
            super().close()
