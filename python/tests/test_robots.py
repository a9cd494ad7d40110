import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from support import cli, hashes, refused

from worldfork import Batch, Env, Planner, Run, Scene, run_experiment

#: A tetrahedron of 1/6 litre on a hinge.
URDF = """<robot name="pointer">
  <link name="base"/>
  <link name="tip"><collision><geometry><mesh filename="{}"/></geometry></collision></link>
  <joint name="hinge" type="revolute">
    <parent link="base"/><child link="tip"/><limit lower="-1" upper="1" effort="5"/>
  </joint>
</robot>"""
OBJ = "v 0 0 0\nv .1 0 0\nv 0 .1 0\nv 0 0 .1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
TASK = {
    "kind": "robot",
    "model": "robot/pointer.urdf",
    "rewards": {"aim": {"value": "abs(qpos('hinge') - 0.5)", "weight": -1}},
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("robot").mkdir()
    Path("robot/pointer.urdf").write_text(URDF.format("tip.obj"))
    Path("robot/tip.obj").write_text(OBJ)


def test_a_bare_model_is_a_scene_that_outlives_its_files():
    scene = Scene("robot/pointer.urdf")
    assert (scene.kind, scene.name, scene.channels) == ("robot", "pointer", (("hinge", -1, 1),))
    Path("robot").rename("gone")
    with Batch(pickle.loads(pickle.dumps(scene)), 3, threads=2) as batch:
        batch.step([[0.5], [-0.5], [0.5]], 500)
        angles = [batch.inspect(world)["qpos"][0] for world in range(3)]
        assert angles == pytest.approx([0.5, -0.5, 0.5], abs=0.011)
        assert hashes(batch)[0] == hashes(batch)[2]


def test_a_model_reads_another_folder_only_if_it_is_named():
    Path("parts").mkdir()
    Path("robot/tip.obj").rename("parts/tip.obj")
    Path("robot/pointer.urdf").write_text(URDF.format("package://parts/tip.obj"))
    with refused("INVALID_SCENE", r"pointer.urdf:3:41: <mesh>: .* the option assets"):
        Scene("robot/pointer.urdf")
    Scene("robot/pointer.urdf", assets=["parts"])
    spec = {"seeds": [1], "maxFrames": 5, "variants": [{"algorithm": "none"}]}
    report = run_experiment(spec, scenes=["robot/pointer.urdf", TASK], assets=["parts"], jobs=1)
    assert [trial["frames"] for trial in report.trials] == [5, 5]


def test_a_planner_solves_a_task_in_a_dict():
    with Batch(TASK) as batch, Planner(batch.scene, "cem", walkers=16, horizon=3) as planner:
        for seed in range(20):
            plan = planner.plan(batch.snapshot(), seed=seed)
            batch.step(plan.action[np.newaxis], plan.frames)
        assert batch.inspect(0)["qpos"][0] == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("engine", ["compiled", "mujoco"])
def test_a_run_has_the_hash_of_the_command_line(engine):
    source = "task.json"
    falling = {"urdf": {"free_base": True}, "simplify": {"meshes": "box"}}
    Path(source).write_text(json.dumps({**TASK, **falling, "engine": engine}))
    expected = cli("run", source, "--planner", "random", "--seconds", 1, "--seed", 3)
    assert Scene(source).engine == engine
    with Run(source, planner="random", seed=3, threads=2) as run:
        assert run.play(seconds=1)["hash"] == expected["hash"]


def test_a_scene_says_what_keeps_it_on_mujoco():
    scene = Scene({**TASK, "options": {"viscosity": 0.1, "noslip_iterations": 3}})
    assert scene.engine == "mujoco"
    assert "the option noslip_iterations" in scene.engine_reasons


@pytest.mark.filterwarnings("ignore:.*Box (observation|action) space")
def test_passes_check_env():
    with Env({**TASK, "model": Path("robot/pointer.urdf")}) as env:
        check_env(env, skip_render_check=True)


def test_an_environment_observes_the_state_unless_the_scene_lists_observations():
    with Env("robot/pointer.urdf") as bare, Env({**TASK, "observations": ["time"]}) as listed:
        assert bare.batch.observation_names == ("hinge.qpos", "hinge.qvel")
        assert listed.batch.observation_names == ("time",)
