"""An agent on the Python MCP SDK: forage run --agent "command:python examples/agent.py"

It needs `pip install "mcp>=2"`, and plays the grid with no model. To put one in,
give it os.environ["FORAGE_PROMPT"] and the tools from client.list_tools().
"""

import asyncio
import json
import os
from collections import Counter
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import Implementation, TextContent

STEPS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}


async def call(client: Client, tool: str, **arguments: str) -> Any:
    result = await client.call_tool(tool, arguments)
    text = next(block.text for block in result.content if isinstance(block, TextContent))
    if result.is_error:
        raise RuntimeError(text)
    return json.loads(text)


async def main() -> None:
    with open(os.environ["FORAGE_MCP_CONFIG"], encoding="utf-8") as file:
        server = json.load(file)["mcpServers"]["forage"]

    # Outside a run, results go under the client's name, which the SDK leaves at "mcp".
    name = Implementation(name="least-visited", version="1")
    async with Client(StdioServerParameters(**server), client_info=name) as client:
        seen = (await call(client, "request_next_batch"))["episodes"][0]
        visits = Counter[tuple[int, int]]()
        while seen["status"] == "open":
            x, y = seen["position"]
            visits[x, y] += 1
            # The least visited neighbour: good at exploring, and blind to the tasks.
            direction = min(seen["legal_moves"], key=lambda d: visits[x + STEPS[d][0], y + STEPS[d][1]])
            seen = await call(client, "move", direction=direction)


asyncio.run(main())
