"""An episode's tools as Inspect's."""

import re
from typing import Any

from inspect_ai.tool import Tool, ToolDef, ToolError, ToolParam, ToolParams

from ._episode import AsyncEpisode


async def list_tools(episode: AsyncEpisode) -> list[Tool]:
    """Those of the turn's actor."""
    return [_as_tool(episode, listed) for listed in await episode.tools("mcp")]


def _as_tool(episode: AsyncEpisode, listed: dict[str, Any]) -> Tool:
    name = listed["name"]

    # Inspect passes arguments on untouched only to this very signature.
    async def execute(**kwargs: Any) -> str:
        result = await episode.call(name, kwargs)
        if result["isError"]:
            raise ToolError(result["content"])
        return result["content"]

    return ToolDef(execute, name, listed["description"] or name, _parameters(listed["inputSchema"])).as_tool()


def _parameters(schema: dict[str, Any]) -> ToolParams:
    # Inspect's default refuses a field that is not listed, which is for the Tool to decide.
    parameters = ToolParams.model_validate({"additionalProperties": None, **schema})
    for name, field in parameters.properties.items():
        # Inspect takes no parameter without one.
        field.description = field.description or name
    _describe_foreign_patterns(parameters)
    return parameters


def _describe_foreign_patterns(schema: ToolParams | ToolParam) -> None:
    """Inspect checks arguments with Python's `re`, and a pattern that only JavaScript knows would end the sample."""
    inner = [*(schema.properties or {}).values(), schema.additionalProperties]
    if isinstance(schema, ToolParam):
        inner += [schema.items, *(schema.anyOf or [])]
        try:
            re.compile(schema.pattern or "")
        except re.error:
            schema.description = f"{schema.description or ''} Must match: {schema.pattern}".lstrip()
            schema.pattern = None
    for part in inner:
        if isinstance(part, ToolParam):
            _describe_foreign_patterns(part)
