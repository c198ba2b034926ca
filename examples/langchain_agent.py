"""An agent on LangChain: forage run --agent "command:python examples/langchain_agent.py openai:gpt-4.1"

It needs `pip install "langchain[mcp,openai]"`, and the provider's key.
"""

import argparse
import asyncio
import json
import os

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain.mcp import MCPAdapter
from langchain.messages import AIMessage, HumanMessage
from langchain_core.exceptions import ContextOverflowError


def report(**facts: object) -> None:
    with open(os.environ["FORAGE_REPORT"], "a", encoding="utf-8") as file:
        print(json.dumps(facts), file=file)


def report_tokens(message: AIMessage) -> None:
    """After each request, so that they count even if the program is stopped."""
    if usage := message.usage_metadata:
        cached = usage.get("input_token_details", {}).get("cache_read")
        report(input_tokens=usage["input_tokens"], cached_tokens=cached, output_tokens=usage["output_tokens"])


async def play(model: str, max_turns: int) -> None:
    with open(os.environ["FORAGE_MCP_CONFIG"], encoding="utf-8") as file:
        config = json.load(file)

    async with MCPAdapter(config) as server:
        limit = ModelCallLimitMiddleware[None, None](run_limit=max_turns, exit_behavior="error")
        agent = create_agent(model, await server.list_tools(), middleware=[limit])
        updates = agent.astream(
            {"messages": [HumanMessage(os.environ["FORAGE_PROMPT"])]},
            # A turn is several steps of the graph, whose own limit must not come first.
            {"recursion_limit": 10 * (max_turns + 1)},
            stream_mode="updates",
        )
        try:
            async for update in updates:
                for message in update.get("model", {}).get("messages", []):
                    report_tokens(message)
        # These two are the agent's failures. Any other error ends the program, and is a fault.
        except ModelCallLimitExceededError:
            report(failure="turn_limit")
        except Exception as error:
            # LangChain knows an overflow by its wording, and misses OpenAI's.
            code = getattr(error, "code", None)
            if not isinstance(error, ContextOverflowError) and code != "context_length_exceeded":
                raise
            report(failure="context_overflow")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model", help="such as openai:gpt-4.1")
parser.add_argument("--max-turns", type=int, default=1000)
args = parser.parse_args()
asyncio.run(play(args.model, args.max_turns))
