from contextlib import closing

import pytest
from conftest import TWO_STEPS, evaluate, suite_of

from forage_mcp import ForageEnv, ForageError, Server, results


def test_frames_hold_what_evaluate_gives_and_text_stays_text():
    with closing(ForageEnv(suite=suite_of(TWO_STEPS), log_dir="logs", agent_name='=é,"NA"')) as env:
        for actions in (["up", "right", "right"], ["right", "right"], ["left"]):
            env.reset()
            for action in actions:
                env.step(action)
    evaluation = evaluate("logs", "--steps")

    episodes = results("logs")
    columns = ["id", "agent", "map_id", "map_hash", "success", "steps", "exploration_error_rate"]
    assert episodes[columns].to_dict("records") == [
        {column: row[column] for column in columns} for row in evaluation["episodes"]
    ]
    assert episodes.fault.isna().tolist() == [True, True, False]

    [group], [expected] = results("logs", rows="groups").to_dict("records"), evaluation["groups"]
    assert group["exploration_error_rate"] == expected["exploration_error_rate"] == 0.2
    assert [group["success_low"], group["success_high"]] == expected["intervals"]["success"]
    assert group["condition.trainer"] is True

    assert results("logs", rows="steps").error.tolist() == [True, False, False, False, False, True]


@pytest.mark.parametrize("reasons", [["- go right", "\uff1d again"], ["007", "1.10"]])
def test_an_agent_s_words_come_back_as_it_wrote_them(reasons):
    with Server(suite=suite_of(TWO_STEPS), log_dir="logs") as server:
        session = server.session()
        session.open(TWO_STEPS["id"])
        for reason in reasons:
            session.call("move", direction="right", reason=reason)

    assert results("logs", rows="steps", transcripts=True)["said.text"].tolist() == reasons


def test_a_path_that_is_missing_gets_the_command_s_own_message():
    with pytest.raises(ForageError, match="no-logs-here"):
        results("no-logs-here")
