from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, Json, as_actions
from ._display import RENDER_MODES
from ._episodes import NO_LIMIT, EnvOptions, Episodes, draw_seed, reset_options
from ._scene import SceneSource


class Env(gymnasium.Env[Floats, ArrayLike]):
    """One world of any scene. `copy.deepcopy` and `pickle` give one with the very same future."""

    metadata = {"render_modes": RENDER_MODES, "render_fps": 10}  # noqa: RUF012

    def __init__(self, scene: SceneSource, **options: Unpack[EnvOptions]) -> None:
        self._episodes = Episodes(scene, 1, options)
        #: The world itself, to inspect, snapshot or restore.
        self.batch = self._episodes.batch
        #: Frames per step.
        self.frames = self._episodes.frames
        self.observation_space, self.action_space = self._episodes.spaces()
        self.metadata = self._episodes.display.metadata()
        self.render_mode = self._episodes.render_mode

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Floats, Json]:
        """With `options["snapshot"]`, the episode starts from there."""
        snapshots = [reset_options(options).get("snapshot")]
        self._episodes.check_snapshots(snapshots)
        super().reset(seed=seed)
        seeds = np.array([draw_seed(self.np_random)], np.uint32)
        return self._episodes.reset(np.ones(1, np.bool_), seeds, snapshots)[0], {}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Json]:
        scene = self.batch.scene
        outcome = self._episodes.step(as_actions(action, (len(scene.channels),), "channels"))
        info = {
            "reward_terms": dict(zip(scene.reward_terms, outcome.terms[0].tolist(), strict=True)),
            "contacts": outcome.contacts.item(),
        }
        terminated, truncated = outcome.terminated.item(), outcome.truncated.item()
        return outcome.observations[0], outcome.rewards.item(), terminated, truncated, info

    def scene_action(self, action: ArrayLike) -> Floats:
        """What a `Batch` or a `Run` takes for this action. Only `action_scale` makes it differ."""
        return self._episodes.scene_action(action)

    def render(self) -> Any:
        return self._episodes.display.render(0)

    def close(self) -> None:
        self._episodes.close()


def make_env(scene: SceneSource, **options: Unpack[EnvOptions]) -> Env:
    """`gymnasium.make` adds the time limit itself, as a wrapper."""
    options["max_episode_steps"] = NO_LIMIT
    return Env(scene, **options)


# `gymnasium.make` reads the render modes from its entry point.
make_env.metadata = Env.metadata  # type: ignore[attr-defined]
