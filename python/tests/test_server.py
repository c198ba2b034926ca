import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from conftest import TWO_STEPS, evaluate, suite_of

from forage_mcp import ForageEnv, ForageError, ForageVectorEnv, Server, _program


def test_it_says_what_to_do_without_node_or_forage(monkeypatch, tmp_path):
    node = shutil.which("node")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ForageError, match=r"FORAGE_COMMAND starts with 'node'.*nodejs\.org"):
        ForageEnv()
    monkeypatch.delenv("FORAGE_COMMAND")
    with pytest.raises(ForageError, match=r"Node 20\.19.*nodejs\.org"):
        ForageEnv()

    Path("node").symlink_to(node)
    with Server() as server:
        assert server.maps[0] == "quick-01", "the checkout's build is found"
    monkeypatch.setattr(_program, "_build_in_checkout", lambda: None)
    with pytest.raises(ForageError, match="npm install -g"):
        ForageEnv()


@pytest.mark.parametrize(
    ("options", "message"),
    [({"suite": "standrad"}, 'Did you mean "standard"'), ({"memroy": "none"}, "Did you mean --memory")],
)
def test_a_wrong_flag_gets_the_command_s_own_message(options, message):
    with pytest.raises(ForageError, match=message):
        ForageEnv(**options)


def test_a_server_that_has_died_or_been_closed_says_so():
    env = ForageEnv()
    env.reset()
    os.kill(env.server.pid, signal.SIGKILL)
    with pytest.raises(ForageError, match="forage stopped"):
        env.step(0)
    env.close()
    with pytest.raises(ForageError, match="closed"):
        env.reset()


def test_more_calls_than_a_pipe_holds_and_threads_share_a_server():
    with Server(suite=suite_of(TWO_STEPS)) as server:
        session = server.session()
        assert len(server.send([session.opening("007")] * 1500)) == 1500

        def play(_):
            env = ForageEnv(server=server)
            return [(env.reset(), env.step("right"), env.step("right"))[2][1] for _ in range(20)]

        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(play, range(4))) == [[1] * 20] * 4


def test_play_goes_on_after_a_server_on_http_is_killed_and_started_again(serve_http):
    flags = ["--trainer", "--suite", suite_of(TWO_STEPS)]
    url, process = serve_http(*flags)
    envs = ForageVectorEnv(2, server=url, agent_name="remote")
    envs.reset()
    envs.step(["right", "left"])
    process.kill()
    process.wait()
    serve_http(*flags, port=urlsplit(url).port)
    observations, *_ = envs.step(["right", "right"])
    assert [json.loads(text)["status"] for text in observations] == ["success", "open"]
    assert [(row["agent"], row["steps"]) for row in evaluate("logs")["episodes"]] == [("remote", 2)] * 2


def test_a_server_that_does_not_fit_is_refused(serve_http):
    url, plain = serve_http()
    with pytest.raises(ForageError, match="not a trainer"):
        Server(url)
    plain.kill()
    plain.wait()
    with pytest.raises(ForageError, match="No server answers"):
        Server(url)

    token = "a-token-for-this-test"
    url, _ = serve_http("--trainer", token=token)
    with pytest.raises(ForageError, match="401"):
        Server(url)
    with pytest.raises(ForageError, match="Start it with --memory none"):
        Server(url, memory="none")
    with pytest.raises(ForageError, match="--world voxel"):
        ForageEnv(server=url, token=token, world="voxel")
