"""Open Firedrill worlds, run drills and play episodes, through `firedrill control`."""

from ._agent import AgentContext, DrillBinding, Task
from ._binding import App, Binding, Connection, DirectWorld, Endpoint, ToolCallError
from ._capture import Capture, CaptureFile
from ._compare import compare_runs
from ._control import FiredrillError
from ._drills import run_drills
from ._episode import AsyncEpisode, Episode, EpisodeEndpoint
from ._explore import add_finding, explore
from ._gym import AsyncGym, Gym
from ._history import WorldHistory
from ._intercept import Interception, intercept
from ._world import LocalWorld, WorldBinding, create_local_world

__all__ = [
    "AgentContext",
    "App",
    "AsyncEpisode",
    "AsyncGym",
    "Binding",
    "Capture",
    "CaptureFile",
    "Connection",
    "DirectWorld",
    "DrillBinding",
    "Endpoint",
    "Episode",
    "EpisodeEndpoint",
    "FiredrillError",
    "Gym",
    "Interception",
    "LocalWorld",
    "Task",
    "ToolCallError",
    "WorldBinding",
    "WorldHistory",
    "add_finding",
    "compare_runs",
    "create_local_world",
    "explore",
    "intercept",
    "run_drills",
]
