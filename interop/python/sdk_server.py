"""A server on the official SDK, of either major version: `python sdk_server.py stdio|streamable-http|sse [PORT]`."""

import sys

from pydantic import BaseModel

transport = sys.argv[1]
address = {"host": "127.0.0.1", "port": int(sys.argv[2])} if transport != "stdio" else {}
INSTRUCTIONS = "Looks up cities."
try:
    from mcp.server.mcpserver import MCPServer

    server = MCPServer("cities", instructions=INSTRUCTIONS)
except ImportError:
    from mcp.server.fastmcp import FastMCP

    server = FastMCP("cities", instructions=INSTRUCTIONS, **address)
    address = {}


class City(BaseModel):
    name: str
    population: int


@server.tool()
def find_city(name: str) -> City:
    """Returns the population of a city."""
    return City(name=name, population=1)


@server.tool(meta={"ui": {"resourceUri": "ui://cities/map.html"}})
def list_cities(country: str) -> list[str]:
    """Lists the cities of a country."""
    return [country]


@server.resource("ui://cities/map.html", mime_type="text/html;profile=mcp-app")
def city_map() -> str:
    return "<h1>Map of cities</h1>"


@server.resource("city://{name}")
def city(name: str) -> str:
    return name


@server.prompt()
def plan_trip(name: str) -> str:
    """Plans a trip to a city."""
    return name


server.run(transport, **address)
