"""Costs in NumPy, other models, an imperfect world and data sets."""

import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from support import KINDS, cli, random_actions, refused

import worldfork
from worldfork import Batch, Planner, Recording, Run, Scene

SMALL = {"walkers": 8, "horizon": 4}
PUCK = {
    "size": [40, 40],
    "bodies": [
        {"position": [12, 14], "controlled": True, "drag": 1, "actuator": {"kind": "holonomic"}}
    ],
}
POINT = np.array([20, 30])


def to_point(observations):
    return np.linalg.norm(40 * observations[..., :2] - POINT, axis=-1)


@pytest.mark.parametrize("planner", ["spline", "mppi", "fmc-warm"])
def test_a_cost_takes_a_puck_to_a_point_and_its_recording_verifies(planner, tmp_path):
    with Run(PUCK, planner, cost=to_point, record=tmp_path / "run.wfr") as run:
        run.play(5)
        assert to_point(run.observe()) < 0.5
    assert Recording(tmp_path / "run.wfr").verify()["verified"]


@pytest.mark.parametrize("name", [*KINDS, "cartpole"])
def test_a_cost_gets_what_a_rollout_gives(name):
    calls = []

    def cost(**arrays):
        calls.append(arrays)
        return -arrays["rewards"]

    batch = Batch(name, 3)
    start = batch.snapshot()
    settings = {"walkers": 3, "horizon": 2, "frames": 2, "search_iterations": 1}
    plan = Planner(name, "mppi", cost=cost, **settings).plan(start)
    assert_array_equal(plan.action, Planner(name, "mppi", **settings).plan(start).action)
    (call,) = calls
    assert (call["worlds"], call["steps"]) == (3, 2)
    batch.restore(start)
    rollout = batch.rollout(call["actions"], 2, observe=True, trace=True)
    _, step_rewards = rollout
    assert_array_equal(call["rewards"], step_rewards)
    assert_array_equal(call["observations"], rollout.observations)
    assert_array_equal(rollout.observations[:, -1], batch.observe())
    assert_array_equal(rollout.trace[:, -1], batch.trace())


def test_a_cost_may_ask_for_the_columns_of_the_sensors():
    seen = []

    def cost(observations, columns):
        seen.append((observations.shape[-1], columns))
        return observations[..., 0]

    Planner(PUCK, cost=cost, observation="sensors", **SMALL).plan(Batch(PUCK).snapshot())
    names = Batch(PUCK, observation="sensors").observation_names
    assert set(seen) == {(len(names), names)}


@pytest.mark.parametrize("error", [ValueError("mine"), EOFError(), KeyboardInterrupt()])
@pytest.mark.parametrize("planner", ["mppi", "fmc-warm"])
def test_what_a_cost_raises_reaches_the_caller_and_the_run_goes_on(planner, error):
    calls = iter(range(10**6))

    def cost(observations):
        if next(calls) == 20:
            raise error
        return to_point(observations)

    run = Run(PUCK, planner, cost=cost, **SMALL)
    with pytest.raises(type(error)) as caught:
        run.play(2)
    assert caught.value is error
    left = 120 - run.summary()["frames"]
    assert run.play(left / 60)["hash"] == Run(PUCK, planner, cost=to_point, **SMALL).play(2)["hash"]


@pytest.mark.parametrize(
    ("cost", "code", "text"),
    [
        (lambda rewards: rewards.sum(axis=1), "INVALID_ARGUMENT", r"\(8,\); expected \(8, 4\)"),
        (lambda rewards: rewards.T, "INVALID_ARGUMENT", r"\(4, 8\); expected \(8, 4\)"),
        (lambda rewards: None, "INVALID_ARGUMENT", "expected numbers"),
        (lambda rewards: rewards + np.nan, "INVALID_ARGUMENT", "NaN for world 0"),
        (lambda obs: obs, "INVALID_ARGUMENT", "needs 'obs'"),
        (lambda rewards: Batch(PUCK), "WRONG_ORDER", "cost function"),
        ("distance", "INVALID_ARGUMENT", "expected a function"),
    ],
)
def test_a_faulty_cost_is_told_why(cost, code, text):
    start = Batch(PUCK).snapshot()
    with refused(code, text):
        Planner(PUCK, "mppi", cost=cost, **SMALL).plan(start)


def test_a_heavier_model_adopts_a_world_and_gains_less_speed():
    (heavy,) = worldfork.draw_models(PUCK, {"mass": 2})
    world, model = Batch(PUCK), Batch(heavy)
    with refused("MISMATCH"):
        model.restore(world.snapshot())
    model.adopt(world.snapshot())
    for batch in (world, model):
        batch.step([1, 0, 0], 10)
    assert model.inspect()["bodies"][0]["vx"] == pytest.approx(
        world.inspect()["bodies"][0]["vx"] / 2
    )


def test_models_and_conditions_give_the_hash_of_the_command_line(tmp_path):
    models = worldfork.draw_models("racing", {"mass": (0.7, 1.3)}, count=2, seed=1)
    files = [tmp_path / f"{index}.json" for index in range(2)]
    for file, model in zip(files, models, strict=True):
        file.write_text(json.dumps(model.source))
    settings = SMALL | {"state_noise": 0.1, "action_noise": 0.1, "delay_frames": 2}
    flags = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    flags += ["--model", *files, "--risk", "worst", "--jitter", "--seconds", 1]
    summary = Run("racing", models=models, risk="worst", jitter=True, **settings).play(1)
    expected = cli("run", "racing", *flags)
    assert (summary["hash"], summary["conditions"]) == (expected["hash"], expected["conditions"])


def test_a_trace_is_where_the_agents_are():
    batch = Batch("tandem", 2)
    batch.step(random_actions(batch.scene, 2), 20)
    body = batch.inspect(1)["bodies"][0]
    assert batch.trace().shape == (2, 2, 4)
    assert batch.trace()[1, 0].tolist() == [body["x"], body["y"], 0, 0]


def test_a_data_set_has_aligned_arrays_and_the_bounds_of_varied_episodes(tmp_path):
    room = {**PUCK, "size": [16, 16], "physics": {"lethal_walls": True}}
    file = tmp_path / "room.json"
    file.write_text(json.dumps(room))
    flags = ["--episodes", 6, "--seconds", 5, "--planner", "random", "--seed", 3]
    told = cli("dataset", file, "--out", tmp_path / "data.npz", *flags)
    with np.load(tmp_path / "data.npz") as stored:
        data = dict(stored)
    starts, ends = data["episode_starts"], data["episode_ends"]
    assert starts.tolist() == [0, *ends[:-1]]
    assert {len(data[name]) for name in ("observations", "actions", "rewards")} == {told["rows"]}
    assert len(np.unique(data["observations"][starts], axis=0)) == 6
    assert_array_equal(np.flatnonzero(data["terminals"] | data["truncations"]), ends - 1)
    assert set(data["terminals"][ends - 1]) == {True, False}

    # An episode is the run with its seed, and its actions give its rows again.
    rows = slice(starts[4], ends[4])
    batch = Batch(room, seed=int(data["episode_seeds"][4]), jitter=True)
    assert_array_equal(batch.observe()[0], data["observations"][rows][0])
    rollout = batch.rollout(data["actions"][np.newaxis, rows], observe=True)
    assert_array_equal(rollout.observations[0], data["next_observations"][rows])
    assert_array_equal(rollout.step_rewards[0], data["rewards"][rows])

    made = worldfork.make_dataset(Scene(room), "random", episodes=6, seconds=5, seed=3)
    np.testing.assert_equal(made, data)


def test_a_data_set_may_follow_a_cost_and_hold_sensors():
    def cost(actions):
        return -actions[..., 0]

    data = worldfork.make_dataset(
        PUCK, episodes=2, seconds=1, cost=cost, observation="sensors", action_noise=0.2
    )
    assert data["intended_actions"][:, 0].mean() > 0.9
    assert data["actions"][:, 0].mean() < data["intended_actions"][:, 0].mean()
    assert tuple(data["observation_names"]) == Batch(PUCK, observation="sensors").observation_names
