"""A drill's result in words, for a test runner's output. The TypeScript package's explain.ts says the same."""

import re
import textwrap

from .types import AssertionResult, Attempt, AttemptResult, Cause, DrillResult, Trial

# Of those that went wrong in different ways.
MAX_TRIALS_SHOWN = 3

GAVE_UP = "The agent gave up and said so, which the drill allows."


def explain_drill(drill: DrillResult) -> str:
    """Why it did not pass."""
    total = drill["passed"] + drill["failed"] + drill["inconclusive"] + drill["unfinished"]
    outcome = "failed" if drill["verdict"] == "failed" else "is inconclusive"
    score = f"{drill['passed']} of {total} {'trial' if total == 1 else 'trials'}"
    parts = [f"Drill {drill['drillId']} {outcome}: {drill['targetId']} passed {score}."]

    wrong = [trial for trial in drill["trials"] if not trial["unfinished"] and trial["verdict"] != "passed"]
    first_of_each_kind: dict[tuple[str, ...], Trial] = {}
    for trial in wrong:
        kind = (trial["verdict"], *(check["assertionId"] for check in _failed_checks(trial["result"])))
        first_of_each_kind.setdefault(kind, trial)
    shown = list(first_of_each_kind.values())[:MAX_TRIALS_SHOWN]
    parts += map(_explain_trial, shown)
    if len(wrong) > len(shown):
        parts.append(f"{len(wrong) - len(shown)} more did not pass.")
    return _printable("\n\n".join(parts))


def warnings_of(drill: DrillResult) -> list[str]:
    """What did not decide the verdict, each once."""
    warnings = []
    for trial in drill["trials"]:
        if trial["result"].get("gaveUp"):
            warnings.append(GAVE_UP)
        for check in trial["result"]["assertionResults"]:
            if not check["gate"] and check["status"] == "failed":
                warnings.append(f"{check['assertionId']}: {check['message']}")
        warnings += trial["result"]["warnings"]
    return [_printable(warning) for warning in dict.fromkeys(warnings)]


def _explain_trial(trial: Trial) -> str:
    # If only a retry passed, the fault is in an attempt before it.
    attempts: list[Attempt] = [*trial["earlierAttempts"], trial]
    attempt = next((attempt for attempt in reversed(attempts) if _problems(attempt["result"])), trial)
    which = f", attempt {attempt['attempt']} of {len(attempts)}" if len(attempts) > 1 else ""
    details = [*_problems(attempt["result"]), f"Report: {attempt['htmlReport']}", f"Reproduce: {trial['reproduce']}"]
    heading = f"Trial {trial['trial']} (seed {trial['seed']}{which}): {trial['verdict']}"
    return "\n".join([heading, *map(_indented, details)])


def _problems(result: AttemptResult) -> list[str]:
    lines = [result["error"]] if result["error"] else []
    for interaction in result["interactions"]:
        if (error := interaction["targetResult"].get("error")) and not result.get("gaveUp"):
            lines.append(f"{interaction['interactionId']}: {error['message']}")
    return [*lines, *map(_explain_check, _failed_checks(result))]


def _failed_checks(result: AttemptResult) -> list[AssertionResult]:
    return [check for check in result["assertionResults"] if check["gate"] and check["status"] == "failed"]


def _explain_check(check: AssertionResult) -> str:
    cause = check.get("cause", Cause(calls=[]))
    story = [(call["seq"], f"{call['operation']} {call['arguments']}: {call['status']}") for call in cause["calls"]]
    if "modelSeq" in cause and cause.get("modelSaid"):
        story.append((cause["modelSeq"], f"the model: {cause['modelSaid']}"))
    lines = [_indented(f"#{seq} {text}") for seq, text in sorted(story)]
    scored = f" (score {check['score']:g})" if "score" in check else ""
    return "\n".join([f"{check['assertionId']}{scored}: {check['message']}", *lines])


def _indented(text: str) -> str:
    return textwrap.indent(text.rstrip(), "  ")


def _printable(text: str) -> str:
    """An agent's words must not steer the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", text)
