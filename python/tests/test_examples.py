import shlex
import sys

import pytest
from conftest import FORAGE, ROOT, TWO_STEPS, calling, evaluate, run, suite_of

EXAMPLES = ROOT / "examples"
OPEN, RIGHT, LEFT = (
    calling("request_next_batch"),
    *(calling("move", direction=way) for way in ["right", "left"]),
)
OVERFLOW = {
    "status": 400,
    "body": {
        "error": {
            "message": "Your input exceeds the context window of this model.",
            "type": "invalid_request_error",
            "code": "context_length_exceeded",
        }
    },
}


def play(script, *args, maps=1):
    suite = suite_of(*({**TWO_STEPS, "id": f"map-{index}", "budget": 20 + index} for index in range(maps)))
    agent = f"command:{shlex.join([sys.executable, str(EXAMPLES / script), *args])}"
    run(*FORAGE, "run", "--agent", agent, "--suite", suite, "--jobs", "1", "--out", "run")
    return sorted(evaluate("run")["episodes"], key=lambda row: row["map_id"])


@pytest.mark.parametrize(
    ("script", "model"), [("openai_agents.py", "mock"), ("langchain_agent.py", "openai:mock")]
)
def test_a_framework_reports_its_tokens_and_its_limits(script, model, mock_model):
    mock_model([OPEN, RIGHT, RIGHT, {"text": "Done."}, OPEN, *[LEFT] * 4, OPEN, OVERFLOW])
    rows = play(script, model, "--max-turns=5", maps=3)
    fields = ["success", "failure", "steps", "input_tokens", "cached_tokens", "output_tokens"]
    assert [[row.get(field) for field in fields] for row in rows] == [
        [True, None, 2, 400, 160, 28],
        [False, "turn_limit", 4, 500, 200, 35],
        [False, "context_overflow", 0, 100, 40, 7],
    ]


def test_the_agent_on_the_mcp_sdk_plays():
    assert [row["success"] for row in play("agent.py")] == [True]


def test_the_memory_harness_plays_and_prints_its_figures(mock_model):
    mock_model([{"text": "Let me think."}, {"text": "Right"}, {"text": "right"}])
    output = run(sys.executable, EXAMPLES / "memory_harness.py", "mock", "--suite", suite_of(TWO_STEPS))
    assert output.splitlines()[1].split()[:4] == ["notebook:mock", "1", "1", "0.333333"]


def test_the_training_loop_s_return_rises_and_its_logs_can_be_read():
    output = run(sys.executable, EXAMPLES / "train.py", "--rounds=5")
    returns = [float(line.split()[1]) for line in output.splitlines()[1:-1]]
    assert returns[0] < 0 and returns[-1] > 0.4
    assert "reinforce" in run(*FORAGE, "diagnose", "runs/train")
    run(*FORAGE, "report", "runs/train", "--out", "report.html")
