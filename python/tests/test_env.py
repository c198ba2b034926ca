import json
import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import FORAGE, RETURN_TRIP, ROOT, SOLUTION, TWO_STEPS, WON_AT_START, evaluate, run, suite_of
from gymnasium.utils.env_checker import check_env

from forage_mcp import CallRefused, ForageEnv, ForageError, ForageVectorEnv, Server


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "options"),
    [("Grid", {}), ("Grid", {"suite": "cooking", "memory": "summary"}), ("Voxel", {"suite": "crafting"})],
)
def test_gymnasium_accepts_it(name, options):
    with closing(gymnasium.make(f"forage/{name}-v0", **options)) as env:
        check_env(env.unwrapped)


def test_an_episode_is_rewarded_as_the_evaluator_judges_it():
    with closing(ForageEnv(suite=suite_of(RETURN_TRIP), log_dir="logs", agent_name="mine")) as env:
        assert env.rules.startswith("Activate") and "request_next_batch" not in env.rules
        observation, opened = env.reset()
        assert observation == '{"goal":"G","step":0,"position":[0,0],"legal_moves":["up"],"status":"open"}'
        steps = [
            env.step(action) for action in ["", np.int64(env.actions.index("down")), " UP\n", *SOLUTION[1:]]
        ]
        assert all(observation in env.observation_space for observation, *_ in steps)
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)

    assert [reward for _, reward, *_ in steps] == [-0.1, -0.1, 0, 0, 0, 0, 0, 1]
    assert [step[2:4] for step in steps] == [(False, False)] * 7 + [(True, False)]
    assert steps[-1][4]["score"]["return"] == 0.8
    [row] = evaluate("logs", "--steps")["episodes"]
    assert (row["id"], row["agent"], row["map_id"]) == (opened["episode_id"], "mine", opened["map_id"])
    assert row["verdicts"] == [info["verdict"] for *_, info in steps]


def test_each_way_to_end_is_logged_as_what_it_is():
    with closing(ForageEnv(suite=suite_of({**TWO_STEPS, "budget": 2}), log_dir="logs")) as env:
        env.reset()
        assert [env.step("left")[2:4] for _ in range(2)] == [(False, False), (False, True)]
        assert "given_up" not in env.reset()[1]
        env.step("right")
        assert env.reset()[1]["given_up"]["return"] == -0.5
        assert env.give_up()["return"] == -1
        env.reset()
        env.step("right")
        env.set_apart("rate_limit")
        assert ["given_up" in env.reset()[1] for _ in range(2)] == [False, False]
    endings = [row.get("fault", row["terminated_reason"]) for row in evaluate("logs")["episodes"]]
    assert endings == ["budget_exhausted", "gave_up", "gave_up", "rate_limit", "interrupted", "interrupted"]


def test_a_program_that_fails_without_closing_charges_the_agent_nothing():
    script = "import forage_mcp; envs = forage_mcp.ForageVectorEnv(3, log_dir='logs'); envs.reset(); 1 / 0"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 1
    rows = evaluate("logs")["episodes"]
    assert [(row["agent"], row["fault"]) for row in rows] == [("forage-python", "interrupted")] * 3


def test_a_seed_draws_the_maps_that_generate_writes():
    levels = {"exploration": "lower", "tasks": "easier"}
    flags = ["--exploration=lower", "--tasks=easier", "--seed=7", "--count=60", "--exclude=standard"]
    written = [json.loads(line)["id"] for line in run(*FORAGE, "generate", *flags).splitlines()]
    with closing(ForageEnv(levels, exclude="standard")) as env:
        drawn = [env.reset(seed=None if index else 7)[1]["map_id"] for index in range(60)]
        _, picked = env.reset(options={"map": {"tasks": "hard", "seed": np.int64(3)}})
    assert picked["map_id"] == "medium-medium-hard-3-0"
    assert drawn == written
    assert any("redraw" in map_id for map_id in drawn)


def test_a_map_is_picked_by_id_and_a_wrong_one_changes_nothing():
    with closing(ForageEnv(suite=suite_of(RETURN_TRIP, TWO_STEPS, WON_AT_START))) as env:
        assert {env.reset(seed=seed)[1]["map_id"] for seed in range(20)} == {"return-trip", "007"}
        env.reset(options={"map": "007"})
        with pytest.raises(CallRefused, match='no map "008"'):
            env.reset(options={"map": "008"})
        with pytest.raises(ValueError, match="map_id"):
            env.reset(options={"map_id": "007"})
        with pytest.raises(gymnasium.error.InvalidAction):
            env.step(-1)
        assert json.loads(env.step("right")[0])["position"] == [1, 0]


def test_the_voxel_world_is_seen_in_pictures():
    with closing(gymnasium.make_vec("forage/Voxel-v0", 2, render_mode="rgb_array")) as envs:
        before, _ = envs.reset(options={"map": {"seed": 1}})
        after, *_ = envs.step(["turn_left", "not a move"])
        assert after in envs.observation_space and after["image"].shape == (2, 360, 640, 3)
        assert [np.array_equal(*pair) for pair in zip(before["image"], after["image"], strict=True)] == [
            False,
            True,
        ]
        assert np.array_equal(envs.render(), after["image"])


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_many_on_one_server_play_as_each_does_alone(transport, serve_http):
    levels, count = {"exploration": "lower", "tasks": "easier"}, 70
    url = serve_http("--trainer")[0] if transport == "http" else None
    with Server(url) as server:
        together = gymnasium.make_vec("forage/Grid-v0", count, maps=levels, server=server)
        alone = gymnasium.make_vec("forage/Grid-v0", 3, "sync", maps=levels, server=server)
        assert isinstance(together, ForageVectorEnv)
        together = gymnasium.wrappers.vector.RecordEpisodeStatistics(together)
        assert together.reset(seed=5)[0][-3:] == alone.reset(seed=5 + count - 3)[0]
        ended = 0
        for actions in np.random.default_rng(0).integers(4, size=(40, count)):
            *many, info = together.step(actions)
            *few, _ = alone.step(actions[-3:])
            assert [list(part[-3:]) for part in many] == [list(part) for part in few]
            for index in np.flatnonzero(many[2] | many[3]):
                assert info["episode"]["r"][index] == pytest.approx(info["score"][index]["return"])
                ended += 1
        assert ended > count


def test_subprocesses_work_and_shared_memory_is_refused():
    with pytest.raises(ValueError, match="shared_memory=False"):
        gymnasium.make_vec("forage/Grid-v0", 2, "async")
    with closing(gymnasium.make_vec("forage/Grid-v0", 2, "async", {"shared_memory": False})) as envs:
        envs.reset(seed=0)
        assert [json.loads(text)["step"] for text in envs.step(np.array([0, 1]))[0]] == [1, 1]


def test_a_forked_process_may_not_use_its_parent_s_server():
    with Server() as server:
        if (child := os.fork()) == 0:
            try:
                server.session().open("quick-01")
            except ForageError:
                server.close()
                os._exit(0)
            finally:
                os._exit(1)
        assert os.waitpid(child, 0)[1] == 0
        assert server.session().open("quick-01").opened["map_id"] == "quick-01"


def test_the_manual_s_examples_run():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    Path("manual.py").write_text(
        "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), encoding="utf-8"
    )
    assert "exploration_error_rate" in run(sys.executable, "manual.py")
