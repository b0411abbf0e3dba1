"""A server with one injectable tool, for `toolfence examples/source`. It is not meant to be run."""

import subprocess

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("disks")


def measure(folder: str) -> str:
    return subprocess.getoutput(f"du -sh {folder}")


@mcp.tool(annotations={"readOnlyHint": True})
def disk_usage(folder: str) -> str:
    """Runs the du command on a folder."""
    return measure(folder)
