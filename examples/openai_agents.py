"""An agent on the OpenAI Agents SDK: forage run --agent "command:python examples/openai_agents.py gpt-4.1"

It needs `pip install openai-agents`, and OPENAI_API_KEY. OPENAI_BASE_URL names another server.
"""

import argparse
import asyncio
import json
import os
from typing import Any

import openai
from agents import Agent, MaxTurnsExceeded, ModelResponse, RunConfig, RunHooks, Runner
from agents.mcp import MCPServerStdio


def report(**facts: object) -> None:
    with open(os.environ["FORAGE_REPORT"], "a", encoding="utf-8") as file:
        print(json.dumps(facts), file=file)


class ReportTokens(RunHooks[Any]):
    """After each request, so that they count even if the program is stopped."""

    async def on_llm_end(self, context: object, agent: object, response: ModelResponse) -> None:
        usage = response.usage
        cached = usage.input_tokens_details.cached_tokens
        report(input_tokens=usage.input_tokens, cached_tokens=cached, output_tokens=usage.output_tokens)


async def play(model: str, max_turns: int) -> None:
    with open(os.environ["FORAGE_MCP_CONFIG"], encoding="utf-8") as file:
        config = json.load(file)["mcpServers"]["forage"]

    async with MCPServerStdio(config, cache_tools_list=True, client_session_timeout_seconds=60) as server:
        agent = Agent(name="forager", model=model, mcp_servers=[server])
        try:
            await Runner.run(
                agent,
                os.environ["FORAGE_PROMPT"],
                max_turns=max_turns,
                hooks=ReportTokens(),
                run_config=RunConfig(tracing_disabled=True),
            )
        # These two are the agent's failures. Any other error ends the program, and is a fault.
        except MaxTurnsExceeded:
            report(failure="turn_limit")
        except openai.BadRequestError as error:
            if error.code != "context_length_exceeded":
                raise
            report(failure="context_overflow")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("--max-turns", type=int, default=1000, help="the SDK's own 10 would end most episodes")
args = parser.parse_args()
asyncio.run(play(args.model, args.max_turns))
