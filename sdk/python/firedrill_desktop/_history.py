import builtins
from typing import cast

from ._control import NULL, PAGE_SIZE
from ._shared_process import WorldHandle
from .types import Branch, Point, RowChange, WorldStatus


class WorldHistory:
    """A world's branches. A reset or a rewind leaves the line that it departs from as one."""

    def __init__(self, handle: WorldHandle) -> None:
        self._handle = handle

    def list(self) -> builtins.list[Branch]:
        """Oldest first, with the current one among them."""
        return cast(list[Branch], self._handle.request("history.list")["branches"])

    def switch(self, branch_id: str) -> WorldStatus:
        """Goes to the tip of a branch. Bindings keep working."""
        return cast(WorldStatus, self._handle.request("history.switch", branchId=branch_id))

    def rename(self, branch_id: str, name: str | None) -> builtins.list[Branch]:
        """Names a branch, or with None takes its name away. Returns all branches."""
        result = self._handle.request("history.rename", branchId=branch_id, name=NULL if name is None else name)
        return cast(list[Branch], result["branches"])

    def delete(self, branch_id: str) -> builtins.list[Branch]:
        """Removes a branch other than the current one, for good. Returns those that are left."""
        return cast(list[Branch], self._handle.request("history.delete", branchId=branch_id)["branches"])

    def diff(
        self, before: Point | None = None, after: Point | None = None, *, internal: bool = False
    ) -> builtins.list[RowChange]:
        """Every row that differs between two points. A point is by default on the current branch, and at its tip."""
        points = {"from": before or {}, "to": after or {}}
        changes: list[RowChange] = []
        while True:
            page = self._handle.request(
                "history.diff", **points, internal=internal, offset=len(changes), limit=PAGE_SIZE
            )["changes"]
            changes += page
            if len(page) < PAGE_SIZE:
                return changes
