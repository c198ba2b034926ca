import json
import math
import random
import sys
from pathlib import Path

import inspect_ai
import pytest
from conftest import TWO_STEPS, WON_AT_START, calling, evaluate, run, suite_of
from inspect_ai.log import read_eval_log
from inspect_ai.log._samples import sample_active
from inspect_ai.model import ModelOutput, ModelUsage, get_model

from forage_mcp.inspect_task import episode_score, forage

FIGURES = ["success", "exploration_error_rate", "exploitation_error_rate"]


def model_of(answer):
    def output(messages, tools, *_):
        given = answer(messages, tools)
        if isinstance(given, dict):
            given = ModelOutput.for_tool_call("mock", given["calls"][0]["name"], given["calls"][0]["args"])
        # Left to count tokens itself, the mock would download a tokenizer.
        given.usage = ModelUsage()
        return given

    return get_model("mockllm/model", custom_outputs=output, memoize=False)


def figures_of(log):
    assert log.status == "success", log.error
    metrics = log.results.scores[0].metrics
    return {name: None if math.isnan(metric.value) else metric.value for name, metric in metrics.items()}


def assert_agrees(log, logs):
    evaluation = evaluate(logs)
    [group] = evaluation["groups"]
    assert figures_of(log) == {name: group[name] for name in FIGURES}
    rows = {row["id"]: row for row in evaluation["episodes"]}
    for sample in (sample for sample in log.samples if sample.scores):
        score = sample.scores["episode_score"]
        row = rows[score.metadata["episode"]]
        assert (row["map_id"], row["steps"]) == (sample.id, score.metadata["steps"])
        assert Path(score.metadata["log"]).is_file()
    return group


def test_inspect_eval_gives_the_figures_of_forage_evaluate(mock_model):
    # It plays well, after a start that costs some of its maps.
    mock_model([calling("move", direction="left")] * 60)
    inspect = Path(sys.executable).with_name("inspect")
    task = ["forage_mcp/forage", "-T", "log_dir=episodes", "-T", "limit=4", "--max-samples=2"]
    run(inspect, "eval", *task, "--model", "openai/mock", "-M", "responses_api=false")
    log = read_eval_log(next(Path("logs").glob("*.eval")))
    group = assert_agrees(log, "episodes")
    assert (group["agent"], group["episodes"]) == ("inspect:openai/mock", 4)
    assert all(0 < group[name] < 1 for name in ["success", "exploration_error_rate"])
    assert figures_of(inspect_ai.score(log, episode_score(), action="overwrite")) == figures_of(log)


def test_epochs_pool_alike_and_a_provider_s_error_is_charged_to_nobody():
    draws, turns = random.Random(0), iter(range(10_000))

    def answer(messages, _):
        if next(turns) == 7:
            raise RuntimeError("The provider is down.")
        return calling("move", direction=draws.choice(json.loads(messages[-1].text)["legal_moves"]))

    task = forage(log_dir="episodes", limit=2)
    [log] = inspect_ai.eval(task, model=model_of(answer), epochs=2, fail_on_error=False, max_samples=1)
    group = assert_agrees(log, "episodes")
    assert (group["episodes"], group["faults"], group["seen_before"]) == (3, 1, 0)


@pytest.mark.parametrize(
    ("failure", "output", "limits"),
    [
        ("no_action", lambda: ModelOutput.from_content("mock", "Hm."), {}),
        ("context_overflow", lambda: ModelOutput.from_content("mock", "", stop_reason="model_length"), {}),
        ("max_calls", lambda: calling("probe_batch", queries=["map"]), {}),
        ("max_calls", lambda: calling("no_such_tool"), {}),
        ("turn_limit", lambda: calling("move", direction="up"), {"message_limit": 6}),
    ],
)
def test_a_model_that_cannot_go_on_has_failed(failure, output, limits):
    task = forage(suite_of(TWO_STEPS, WON_AT_START), log_dir="episodes", max_calls=3)
    [log] = inspect_ai.eval(task, model=model_of(lambda *_: output()), **limits)
    [group] = evaluate("episodes")["groups"]
    assert (group["failures"], group["faults"]) == ({failure: 1}, 0)
    assert figures_of(log)["success"] == group["success"] == 0.5


def test_an_operator_s_stop_is_charged_to_nobody():
    def answer(*_):
        sample_active().interrupt("score")
        return calling("move", direction="up")

    task = forage(suite_of(TWO_STEPS, WON_AT_START), log_dir="episodes")
    [log] = inspect_ai.eval(task, model=model_of(answer), fail_on_error=False)
    [group] = evaluate("episodes")["groups"]
    assert (group["failures"], group["faults"], figures_of(log)["success"]) == ({}, 1, 1)


def test_the_model_sees_pictures_and_nothing_of_the_harness():
    sent = []

    def answer(messages, tools):
        sent[:] = [messages, tools]
        return calling("move", direction="turn_right" if len(messages) == 2 else "forward")

    [log] = inspect_ai.eval(forage(suite_of(TWO_STEPS), "voxel"), model=model_of(answer))
    messages, tools = sent
    assert figures_of(log)["success"] == 1
    assert [part.type for part in messages[1].content] == ["text", "image"]
    assert (
        sum(part.type == "image" for one in messages if isinstance(one.content, list) for part in one.content)
        == 3
    )
    assert [tool.name for tool in tools] == ["move", "submit_action_batch", "calculator"]
    assert not any(word in one.text for one in messages for word in ["reward", "acceptable", "007", "py-"])
