"""A server on FastMCP: `python fastmcp_server.py stdio|streamable-http|sse [PORT]`."""

import sys

from fastmcp import FastMCP

server = FastMCP("cities", instructions="Looks up cities.")


@server.tool
def find_city(name: str) -> dict[str, int]:
    """Returns the population of a city."""
    return {name: 1}


@server.tool
def list_cities(country: str) -> list[str]:
    """Lists the cities of a country."""
    return [country]


@server.resource("ui://cities/map.html")
def city_map() -> str:
    return "<h1>Map of cities</h1>"


@server.resource("city://{name}")
def city(name: str) -> str:
    return name


@server.prompt
def plan_trip(name: str) -> str:
    """Plans a trip to a city."""
    return name


address = {"host": "127.0.0.1", "port": int(sys.argv[2])} if sys.argv[1] != "stdio" else {}
server.run(sys.argv[1], show_banner=False, **address)
