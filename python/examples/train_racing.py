"""Trains Stable-Baselines3's PPO to drive a lap of `racing`, then tests it on starts it never saw.

python train_racing.py [--steps N] [--seed N] [--record lap.wfr]
"""

import argparse
import time

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecMonitor, VecNormalize

import worldfork
from worldfork.sb3 import VecEnv

TEST_SEEDS = range(10_000, 10_100)


def train(steps: int, seed: int) -> tuple[PPO, VecNormalize]:
    # At the preset's 100 for each frame against a wall, PPO learns to stand still.
    scene = worldfork.Scene("racing").source
    scene["rewards"]["wall_collision"] = 0.5
    envs = VecNormalize(VecMonitor(VecEnv(scene, 64)), gamma=0.95)
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=64,
        batch_size=512,
        n_epochs=5,
        gamma=0.95,
        learning_rate=1e-3,
        policy_kwargs={"log_std_init": -0.5},
        seed=seed,
        device="cpu",
        verbose=1,
    )
    return model.learn(steps, log_interval=10), envs


def drive(model: PPO, scaler: VecNormalize, seed: int, record: str | None) -> tuple[float, int]:
    """The seconds that a lap took, or infinity, and the frames spent against a wall."""
    with worldfork.Env("racing") as env:
        observation, _ = env.reset(seed=seed)
        scene, start, actions = env.batch.scene, env.batch.snapshot(), []
        assert scene.goal
        seconds, truncated = float("inf"), False
        while not truncated and seconds == float("inf"):
            action, _ = model.predict(scaler.normalize_obs(observation), deterministic=True)
            observation, _, _, truncated, _ = env.step(action)
            actions.append(action)
            world = env.batch.inspect()
            if world["metrics"]["gates"] >= scene.goal["target"]:
                seconds = world["frame"] * scene.dt
    if record:
        with worldfork.Run(scene, "none", start=start, record=record) as run:
            for action in actions:
                run.step(action, env.frames)
    return seconds, world["metrics"]["wallFrames"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=400_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--record", help="a file for the last test lap, which the Lab can play")
    options = parser.parse_args()
    torch.set_num_threads(1)
    model, scaler = train(options.steps, options.seed)
    print(f"Trained in {time.process_time():.0f} s of Python's CPU time.")
    laps = [
        drive(model, scaler, seed, options.record if seed == TEST_SEEDS[-1] else None)
        for seed in TEST_SEEDS
    ]
    times = sorted(seconds for seconds, _ in laps)
    finished = sum(seconds < float("inf") for seconds in times)
    clean = sum(seconds < float("inf") and walls == 0 for seconds, walls in laps)
    print(f"{finished} of {len(laps)} laps finished in time, {clean} without touching a wall.")
    print(f"Median lap: {times[len(times) // 2]:.1f} s.")


if __name__ == "__main__":
    main()
