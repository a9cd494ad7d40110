"""The Gymnasium ids. What an id means never changes: other physics, rewards or defaults make a
new version of it."""

from typing import Any

import gymnasium

#: The steps in the time that each preset allows.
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

#: A preset's action is any angle in each joint's range, and a servo drives there at full torque.
#: An upright body stands at one end of its hips' and knees' 150°, so a random action topples it at
#: once. In v1 an action moves the joints at most this many radians from the standing pose. With
#: less, PPO often leaves the hopper shuffling; with more, ever more random episodes end at once.
V1_ACTION_SCALES = {"hopper": 0.5, "cheetah": 0.75, "walker": 0.75}
#: The ticks of a stage: v1 acts in each of them.
V1_STEPS = 468


def register_ids() -> None:
    for preset, steps in PRESET_STEPS.items():
        _register(f"{preset.title().replace('-', '')}-v0", steps, scene=preset)
    _register("Scene-v0", SCENE_STEPS)
    for body, scale in V1_ACTION_SCALES.items():
        # The presets' shaping is for planners. It would drown a learner's first centimetres.
        scene = {
            "kind": "locomotion",
            "name": body.title(),
            "stages": [body],
            "hold_ticks": 0,
            "evaluation": {"metric": "distance", "target": 30},
            "shaping": {"fall": 1},
        }
        _register(f"{body.title()}-v1", V1_STEPS, scene=scene, frames=1, action_scale=scale)


def _register(name: str, steps: int, **kwargs: Any) -> None:
    gymnasium.register(
        f"worldfork/{name}",
        entry_point="worldfork._env:make_env",
        vector_entry_point="worldfork:VectorEnv",
        max_episode_steps=steps,
        kwargs=kwargs,
    )
