"""What a planner aims at, where that is not its scene: a cost in NumPy, and other models."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Json, check_shape, given, numbers, plain
from ._batch import Batch
from ._engine import call, engine
from ._errors import invalid_argument
from ._scene import Scene, SceneSource, as_scene, reference_to
from ._wire import CALL

#: Takes those of `observations`, `actions`, `rewards`, `worlds`, `steps` and `columns` that it
#: names, as keyword arguments. Returns [world, step].
Cost: TypeAlias = Callable[..., ArrayLike]

ARGUMENTS = ("observations", "actions", "rewards", "worlds", "steps")


def _arguments_of(cost: Cost) -> set[str]:
    wanted = set()
    for name, parameter in inspect.signature(cost).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            wanted |= set(ARGUMENTS)
        elif name in (*ARGUMENTS, "columns") and parameter.kind is not parameter.POSITIONAL_ONLY:
            wanted.add(name)
        elif parameter.default is parameter.empty and parameter.kind != parameter.VAR_POSITIONAL:
            expected = f"keyword arguments among {', '.join(ARGUMENTS)} and columns"
            raise invalid_argument("cost", f"a function that needs {name!r}", expected)
    return wanted


class Objective:
    """Answers the engine's calls for as long as its planner keeps it."""

    def __init__(
        self, scene: Scene, cost: Cost | None, models: Iterable[SceneSource], settings: Json
    ) -> None:
        # The engine refuses these, unless a plugin's planner has settings of the same names.
        if isinstance(models, int | float | str):
            settings, models = settings | {"models": models}, ()
        self.settings = settings if callable(cost) else settings | given(cost=cost)
        if isinstance(models, Mapping) or not isinstance(models, Iterable):
            raise invalid_argument("models", f"a {type(models).__name__}", "a list of scenes")
        self.models = [
            model if isinstance(model, Scene) else Scene(model, plugins=scene.plugins)
            for model in models
        ]
        self._id: int | None = None
        if not callable(cost):
            return
        self._cost, self._wanted = cost, _arguments_of(cost)
        self._columns: Sequence[str] = ()
        if "columns" in self._wanted:
            observation = settings.get("observation", "state")
            with Batch([*self.models, scene][0], observation=observation) as batch:
                self._columns = batch.observation_names
        self._id = next(engine().ids)
        engine().costs[self._id] = self

    def arguments(self) -> list[object]:
        """As `ObjectiveArguments` in src/bridge/cost.ts."""
        return [self._id, *map(reference_to, self.models)]

    def __call__(self, message: memoryview) -> bytes:
        _, _, worlds, steps, columns, channels = CALL.unpack_from(message)
        values = np.frombuffer(message, np.float32, offset=CALL.size)
        count = worlds * steps
        inputs: dict[str, Any] = {
            "observations": values[: count * columns].reshape(worlds, steps, columns),
            "actions": values[count * columns : -count].reshape(worlds, steps, channels),
            "rewards": values[-count:].reshape(worlds, steps),
            "worlds": worlds,
            "steps": steps,
            "columns": self._columns,
        }
        costs = numbers("cost", self._cost(**{name: inputs[name] for name in self._wanted}))
        check_shape("cost", costs, (worlds, steps), "worlds × steps")
        return costs.astype("<f8", copy=False).tobytes()


def draw_models(
    scene: SceneSource,
    ranges: Mapping[str, float | Sequence[float]],
    *,
    count: int | None = None,
    seed: int | None = None,
) -> list[Scene]:
    """The scene with factors drawn from `ranges`, such as `{"mass": (0.7, 1.3), "friction": 0.5}`.

    By default there are 4 models, or 1 if there is no range to draw from.
    """
    base = as_scene(scene)
    drawn = call("drawFactors", reference_to(base), plain(ranges), given(count=count, seed=seed))
    return [Scene(base.source | {"factors": one}, plugins=base.plugins) for one in drawn]
