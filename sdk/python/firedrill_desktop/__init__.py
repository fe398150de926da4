"""Open Firedrill worlds and run drills, through `firedrill control`."""

from ._binding import App, Binding, Connection, DirectWorld, Endpoint, ToolCallError
from ._capture import Capture, CaptureFile
from ._compare import compare_runs
from ._control import FiredrillError
from ._drills import AgentContext, DrillBinding, Task, run_drills
from ._history import WorldHistory
from ._intercept import Interception, intercept
from ._world import LocalWorld, WorldBinding, create_local_world

__all__ = [
    "AgentContext",
    "App",
    "Binding",
    "Capture",
    "CaptureFile",
    "Connection",
    "DirectWorld",
    "DrillBinding",
    "Endpoint",
    "FiredrillError",
    "Interception",
    "LocalWorld",
    "Task",
    "ToolCallError",
    "WorldBinding",
    "WorldHistory",
    "compare_runs",
    "create_local_world",
    "intercept",
    "run_drills",
]
