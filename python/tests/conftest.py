import json
import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FORAGE = ["node", str(ROOT / "dist" / "forage.js")]

# G is passed on the way to Å, which it needs.
RETURN_TRIP = {
    "id": "return-trip",
    "rows": ["....", ".###"],
    "start": [0, 0],
    "goal": "G",
    "tasks": {"G": {"at": [1, 1], "needs": [["Å"]]}, "Å": {"at": [3, 1]}},
    "budget": 10,
}
SOLUTION = ["up", "right", "right", "right", "left", "left"]
TWO_STEPS = {"id": "007", "rows": ["..."], "start": [0, 0], "goal": "G", "tasks": {"G": {"at": [2, 0]}}}
WON_AT_START = {**TWO_STEPS, "id": "won", "start": [2, 0]}


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """The checkout's build, a scratch folder for all that is written, and nothing sent beyond loopback."""
    for name in list(os.environ):
        if re.match(r"OPENAI|LANG(CHAIN|SMITH)|INSPECT|FORAGE_TOKEN", name):
            monkeypatch.delenv(name)
    monkeypatch.setenv("FORAGE_COMMAND", shlex.join(FORAGE))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("FASTMCP_CHECK_FOR_UPDATES", "off")
    monkeypatch.setenv("INSPECT_DISPLAY", "none")
    monkeypatch.chdir(tmp_path)


def suite_of(*maps):
    Path("suite.jsonl").write_text("".join(json.dumps(one) + "\n" for one in maps))
    return "suite.jsonl"


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def evaluate(*args):
    return json.loads(run(*FORAGE, "evaluate", *args, "--format", "json"))


@pytest.fixture
def start():
    """Starts a process that lasts as long as the test."""
    processes = []

    def start(*command, **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        processes.append(subprocess.Popen(command, text=True, **pipes, **options))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def serve_http(start):
    def serve(*flags, port=0, token=""):
        env = {**os.environ, "FORAGE_TOKEN": token}
        process = start(*FORAGE, "serve", "--http", str(port), "--log-dir", "logs", *flags, env=env)
        return re.search(r"http:\S+", process.stderr.readline())[0], process

    return serve


@pytest.fixture
def mock_model(start, monkeypatch):
    """Points OpenAI's clients at a model on loopback, whose script has an entry for each request."""

    def mock(script):
        path = ROOT / "python" / "tests" / "mock-model.ts"
        process = start("node", "--import", "tsx", path, json.dumps(script), cwd=ROOT)
        url = process.stdout.readline().strip()
        assert url.startswith("http://127.0.0.1:")
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.setenv("OPENAI_API_KEY", "mock")

    return mock


def calling(name, **args):
    return {"calls": [{"name": name, "args": args}]}
