"""What the single and the vector environment share: a batch seen as Gymnasium sees it."""

import math
from collections.abc import Iterable
from numbers import Integral
from typing import Any, NamedTuple, TypedDict

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from ._arguments import Bytes, Doubles, FilePath, Flags, Floats, Ints
from ._batch import Batch, Observation
from ._engine import call
from ._errors import WorldforkError, invalid_argument
from ._scene import SceneSource, as_scene, reference_to

#: Values of `ended` and `rules`, as in src/bridge/episodes.ts.
TERMINATED, TIMED_OUT = 1, 2
IF_ENDED, ALWAYS = 1, 2
#: As in `gymnasium.make`.
NO_LIMIT = -1
MAX_FRAMES = 4096


class EnvOptions(TypedDict, total=False):
    #: Frames per step. Default: the scene's `action_frames`.
    frames: int
    #: Steps until truncation, or -1. Default: the time that the scene allows for its goal.
    max_episode_steps: int
    #: Default: `sensors`, but `state` for a robot whose scene lists no `observations`.
    observation: Observation
    #: Whether the seed varies the start poses. Default: True.
    jitter: bool
    threads: int
    plugins: Iterable[FilePath]
    #: `rgb_array`, in pictures of `width` × `height`.
    render_mode: str | None
    width: int
    height: int


class Outcome(NamedTuple):
    observations: Floats
    rewards: Doubles
    terminated: Flags
    truncated: Flags
    terms: Floats
    contacts: Ints
    #: The observations before any world restarted.
    before: Floats


def draw_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(1 << 32))


def _whole(name: str, value: int, most: float = math.inf) -> int:
    if isinstance(value, Integral) and 1 <= value <= most:
        return int(value)
    bounds = f"from 1 to {most}" if most < math.inf else "of at least 1"
    raise invalid_argument(name, value, f"a whole number {bounds}")


class Episodes:
    def __init__(self, source: SceneSource, worlds: int, options: EnvOptions) -> None:
        for key in options.keys() - EnvOptions.__annotations__:
            raise invalid_argument("options", key, ", ".join(EnvOptions.__annotations__))
        self.render_mode = options.get("render_mode")
        if self.render_mode not in (None, "rgb_array"):
            raise invalid_argument("render_mode", self.render_mode, '"rgb_array" or None')
        self._size = options.get("width", 640), options.get("height", 480)
        scene = as_scene(source, options.get("plugins", ()))
        self.batch = Batch(
            scene,
            worlds,
            threads=options.get("threads", 1),
            observation=options.get("observation", scene._usual_observation),
            jitter=options.get("jitter", True),
        )
        self._render_modes = ["rgb_array"] if call("hasPicture", scene.kind) else []
        if self.render_mode and not self._render_modes:
            raise invalid_argument("render_mode", self.render_mode, "None: only the Lab draws it")
        self.frames = _whole("frames", options.get("frames", scene.action_frames), MAX_FRAMES)
        limit = options.get("max_episode_steps", math.ceil(scene.allowed_frames / self.frames))
        self._limit = math.inf if limit == NO_LIMIT else _whole("max_episode_steps", limit)
        self._steps = np.zeros(worlds, np.int64)
        self.has_begun = False

    def spaces(self) -> "tuple[Box[Any], Box[Any]]":
        """Of one world's observations and actions."""
        scene, columns = self.batch.scene, len(self.batch.observation_names)
        return Box(-np.inf, np.inf, (columns,)), Box(scene.action_low, scene.action_high)

    def metadata(self) -> dict[str, object]:
        steps_per_second = 1 / (self.frames * self.batch.scene.dt)
        return {"render_modes": self._render_modes, "render_fps": round(steps_per_second, 6)}

    def reset(self, worlds: Flags, seeds: NDArray[np.uint32]) -> Floats:
        observations: Floats = self.batch._live.apply("restart", worlds.view(np.uint8), seeds)
        self._steps[worlds] = 0
        self.has_begun = True
        return observations.reshape(self.batch.worlds, -1)

    def step(
        self,
        actions: Floats,
        seeds: NDArray[np.uint32] | None = None,
        restart: Flags | None = None,
    ) -> Outcome:
        """One call into the engine. With `seeds`, worlds restart from them after the step: those
        of `restart`, or if there is no such mask, those whose episodes have just ended."""
        if not self.has_begun:
            raise WorldforkError("WRONG_ORDER", "Call reset before the first step.")
        steps = self._steps + 1
        is_late = steps >= self._limit
        rules = None
        if seeds is not None:
            rules = np.where(is_late, ALWAYS, IF_ENDED) if restart is None else restart * ALWAYS
            rules = rules.astype(np.uint8)
        scene = reference_to(self.batch.scene)
        reply = self.batch._live.apply("stepEpisodes", scene, actions, self.frames, rules, seeds)
        self.batch._live.profile.frames += reply["frames"]
        ended = reply["ended"]
        terminated, truncated = ended == TERMINATED, (ended == TIMED_OUT) | is_late
        if seeds is not None:
            steps[terminated | truncated if restart is None else restart] = 0
        self._steps = steps
        worlds = self.batch.worlds
        observations = reply["observations"].reshape(worlds, -1)
        return Outcome(
            observations,
            reply["reward"].astype(np.float64),
            terminated,
            truncated,
            reply["terms"].reshape(worlds, -1),
            reply["contacts"],
            reply.get("before", observations).reshape(worlds, -1),
        )

    def render(self, world: int) -> Bytes:
        return self.batch.render(world, width=self._size[0], height=self._size[1])
