import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from types import EllipsisType
from typing import Any, Self, cast

from ._binding import Binding
from ._control import NULL, PAGE_SIZE, StrPath, choose_executable
from ._history import WorldHistory
from ._intercept import Interception, intercept, users_environment
from ._shared_process import WorldHandle, open_world
from .types import CallResult, Entry, Protocol, Receiver, Row, Rule, Status, WorldInfo, WorldStatus


def create_local_world(
    root: StrPath = ".",
    *,
    scenario: str | None = None,
    drill: str | None = None,
    seed: int | str | None = None,
    build_hash: str | None = None,
    callbacks: dict[str, Receiver] | None = None,
    executable: StrPath | None = None,
) -> "LocalWorld":
    """Compiles a project and opens a fresh world of it. Close it, or use it in a `with`."""
    handle = open_world(
        choose_executable(executable),
        root=os.path.abspath(root),
        scenario=scenario,
        drill=drill,
        seed=seed,
        buildHash=build_hash,
        callbacks=callbacks,
    )
    return LocalWorld(handle)


def _row_or_null(row: Mapping[str, Any] | None) -> object:
    return NULL if row is None else dict(row)


class LocalWorld:
    """A world, with its operator's authority. Give an agent a binding from `listen()`, never this."""

    def __init__(self, handle: WorldHandle) -> None:
        self._handle = handle
        self.history = WorldHistory(handle)

    def describe(self) -> WorldInfo:
        """Actors, Tools, operations and recipes. It holds no credential."""
        return cast(WorldInfo, self._handle.request("world.describe"))

    def status(self, *, as_of: int | None = None) -> WorldStatus:
        """The clock, the active faults and the rules: now, or just after the journal entry `as_of`."""
        return cast(WorldStatus, self._handle.request("world.status", asOf=as_of))

    def listen(
        self, actor_id: str | None = None, *, protocols: Sequence[Protocol] | None = None, shared: bool = False
    ) -> "WorldBinding":
        """Starts listeners and apps for one actor. They last until either is closed.

        With `shared`, the binding has no port of its own and no apps: its token tells it from other worlds'.
        """
        binding = self._handle.request("world.listen", actorId=actor_id, protocols=protocols, shared=shared)
        return WorldBinding(binding, self._handle)

    @contextmanager
    def intercept(
        self, actor_id: str | None = None, *, allow_hosts: Sequence[str] | None = None, record_model: bool = False
    ) -> Iterator[Interception]:
        """As `WorldBinding.intercept`, on a binding that lasts as long as the block."""
        with (
            self.listen(actor_id, shared=True) as binding,
            binding.intercept(allow_hosts=allow_hosts, record_model=record_model) as interception,
        ):
            yield interception

    def call(
        self,
        package_id: str,
        operation_id: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        actor_id: str | None = None,
        idempotency_key: str | None = None,
    ) -> CallResult:
        """A refused or failed call is an outcome, not an exception."""
        result = self._handle.request(
            "world.call",
            packageId=package_id,
            operationId=operation_id,
            arguments=dict(arguments or {}),
            actorId=actor_id,
            idempotencyKey=idempotency_key,
        )
        return cast(CallResult, result)

    def state(self, package_id: str, namespace: str, *, as_of: int | None = None) -> list[Row]:
        """Every row of a namespace, by row id: now, or just after the journal entry `as_of`. 0 is the start."""
        rows: list[Row] = []
        while True:
            last = rows[-1]["rowId"] if rows else None
            page = self._handle.request(
                "state.list", packageId=package_id, namespace=namespace, asOf=as_of, afterRowId=last, limit=PAGE_SIZE
            )["rows"]
            rows += page
            if len(page) < PAGE_SIZE:
                return rows

    def put_row(
        self,
        package_id: str,
        namespace: str,
        row_id: str,
        value: Mapping[str, Any] | None,
        *,
        expected: Mapping[str, Any] | EllipsisType | None = ...,
    ) -> WorldStatus:
        """Writes a row as the operator, or deletes it if `value` is None. No behavior runs.

        `expected` is the row as it was last seen, or None for none. If it differs, the error is world.ROW_CHANGED.
        """
        status = self._handle.request(
            "state.put",
            packageId=package_id,
            namespace=namespace,
            rowId=row_id,
            value=_row_or_null(value),
            expected=None if isinstance(expected, EllipsisType) else _row_or_null(expected),
        )
        return cast(WorldStatus, status)

    def evidence(
        self,
        *,
        kinds: Sequence[str] | None = None,
        package_ids: Sequence[str] | None = None,
        operation_ids: Sequence[str] | None = None,
        vias: Sequence[str] | None = None,
        actor_ids: Sequence[str] | None = None,
        statuses: Sequence[Status] | None = None,
        changed_state: bool | None = None,
        search: str | None = None,
        from_seq: int | None = None,
        to_seq: int | None = None,
        branch_id: str | None = None,
    ) -> list[Entry]:
        """Every matching journal entry with its detail, oldest first: of the current branch, or of `branch_id`."""
        entries: list[Entry] = []
        while True:
            page = self._handle.request(
                "activity.list",
                kinds=kinds,
                packageIds=package_ids,
                operationIds=operation_ids,
                vias=vias,
                actorIds=actor_ids,
                statuses=statuses,
                changedState=changed_state,
                search=search,
                fromSeq=from_seq,
                toSeq=to_seq,
                branchId=branch_id,
                offset=len(entries),
                limit=PAGE_SIZE,
                details=True,
                count=False,
            )["entries"]
            entries += page
            if len(page) < PAGE_SIZE:
                return entries

    def set_fault(self, package_id: str, fault_id: str, *, active: bool = True) -> WorldStatus:
        return cast(
            WorldStatus, self._handle.request("fault.set", packageId=package_id, faultId=fault_id, active=active)
        )

    def add_rule(self, rule: Rule) -> WorldStatus:
        """Without an `id`, the rule gets one: it is the last of the answer's `rules`. The same id replaces."""
        return cast(WorldStatus, self._handle.request("rule.add", rule=rule))

    def remove_rule(self, id: str) -> WorldStatus:
        """It may be one of the scenario's rules, which a reset brings back."""
        return cast(WorldStatus, self._handle.request("rule.remove", id=id))

    def advance_time(self, *, to_us: int | None = None, by_us: int | None = None) -> WorldStatus:
        """Moves the clock; with neither argument, to the next pending event."""
        return cast(WorldStatus, self._handle.request("clock.advance", toUs=to_us, byUs=by_us))

    def reset(self, *, packages: Sequence[str] | None = None) -> WorldStatus:
        """Restores the baseline, or only that of the named Tools. Bindings keep working."""
        return cast(WorldStatus, self._handle.request("world.reset", packages=packages))

    def rewind(self, seq: int) -> WorldStatus:
        """Goes back to just after the journal entry `seq`; 0 is the start. The later entries stay in `history`."""
        return cast(WorldStatus, self._handle.request("world.rewind", seq=seq))

    def fork(self, seq: int | None = None) -> "LocalWorld":
        """A world of its own that goes on from here, or from just after the entry `seq`. It has no bindings yet."""
        return LocalWorld(self._handle.fork(seq))

    def save_scenario(self, id: str, *, title: str | None = None, as_of: int | None = None) -> str:
        """Writes the state, now or just after the entry `as_of`, as a scenario file, and returns its path."""
        return cast(str, self._handle.request("scenario.save", id=id, title=title, asOf=as_of)["path"])

    def close(self) -> None:
        """Closes the world and all its bindings. Its forks stay open."""
        self._handle.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class WorldBinding(Binding):
    """A binding that its caller closes."""

    def __init__(self, binding: dict[str, Any], handle: WorldHandle) -> None:
        super().__init__(binding)
        self._id: str = binding["bindingId"]
        self._handle = handle
        self._is_closed = False

    def intercept(
        self, *, allow_hosts: Sequence[str] | None = None, record_model: bool = False
    ) -> AbstractContextManager[Interception]:
        """For a `with` block, in which requests to the hosts that Tools stand in for reach the world, as this actor.

        Other hosts are listed in the journal. With `allow_hosts`, all but those are refused.
        With `record_model`, the block's calls to its model are journalled between its calls to the Tools.
        """
        given = self._handle.request(
            "world.intercept",
            bindingId=self._id,
            allowHosts=allow_hosts,
            recordModel=record_model or None,
            environment=users_environment(),
        )
        return intercept(given)

    def close(self) -> None:
        if not self._is_closed:
            self._is_closed = True
            self._handle.unlisten(self._id)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
