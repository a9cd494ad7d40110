from typing import Any, Unpack

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, Json, as_actions
from ._episodes import NO_LIMIT, EnvOptions, Episodes, draw_seed
from ._scene import SceneSource

#: The steps in the time that each preset allows. With the physics, the rewards and the defaults
#: they make up what an id means, so a change to any of them needs a new VERSION.
PRESET_STEPS = {
    "ants": 400,
    "harvest": 300,
    "mining": 300,
    "rocket": 300,
    "tandem": 300,
    "maze": 300,
    "caves": 250,
    "racing": 250,
    "racing-delta": 250,
    "racing-harbour": 400,
    "racing-orchard": 300,
    "racing-quarry": 350,
    "racing-serpent": 500,
    "hopper": 234,
    "cheetah": 240,
    "walker": 234,
    "ladder": 42,
    "bipeds": 42,
    "cartpole": 167,
    "acrobot": 250,
    "push-t": 125,
    "arm": 84,
    "quadruped": 250,
}
SCENE_STEPS = 1000
VERSION = 0


class Env(gymnasium.Env[Floats, ArrayLike]):
    """One world of any scene. `copy.deepcopy` and `pickle` give one with the very same future."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, scene: SceneSource, **options: Unpack[EnvOptions]) -> None:
        self._episodes = Episodes(scene, 1, options)
        #: The world itself, to inspect, snapshot or restore.
        self.batch = self._episodes.batch
        #: Frames per step.
        self.frames = self._episodes.frames
        self.observation_space, self.action_space = self._episodes.spaces()
        self.metadata = self._episodes.metadata()
        self.render_mode = self._episodes.render_mode

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Floats, Json]:
        super().reset(seed=seed)
        seeds = np.array([draw_seed(self.np_random)], np.uint32)
        return self._episodes.reset(np.ones(1, np.bool_), seeds)[0], {}

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Json]:
        scene = self.batch.scene
        outcome = self._episodes.step(as_actions(action, (len(scene.channels),), "channels"))
        info = {
            "reward_terms": dict(zip(scene.reward_terms, outcome.terms[0].tolist(), strict=True)),
            "contacts": outcome.contacts.item(),
        }
        terminated, truncated = outcome.terminated.item(), outcome.truncated.item()
        return outcome.observations[0], outcome.rewards.item(), terminated, truncated, info

    def render(self) -> Any:
        return self._episodes.render(0) if self.render_mode else None

    def close(self) -> None:
        self.batch.close()


def make_env(scene: SceneSource, **options: Unpack[EnvOptions]) -> Env:
    """`gymnasium.make` adds the time limit itself, as a wrapper."""
    options["max_episode_steps"] = NO_LIMIT
    return Env(scene, **options)


def register_ids() -> None:
    def register(name: str, steps: int, **kwargs: str) -> None:
        gymnasium.register(
            f"worldfork/{name}-v{VERSION}",
            entry_point="worldfork._env:make_env",
            vector_entry_point="worldfork:VectorEnv",
            max_episode_steps=steps,
            kwargs=kwargs,
        )

    for preset, steps in PRESET_STEPS.items():
        register(preset.title().replace("-", ""), steps, scene=preset)
    register("Scene", SCENE_STEPS)
