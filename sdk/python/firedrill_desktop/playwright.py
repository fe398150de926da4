"""Opens a Tool's app with Playwright's synchronous API."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Error, Page

from ._agent import AgentContext
from ._control import FiredrillError

__all__ = ["open_app"]


@contextmanager
def open_app(agent: AgentContext, browser: Browser, package_id: str, **context_options: Any) -> Iterator[Page]:
    """The app in a browser context of its own.

    On leaving the block, the last screen, the video and the console are kept as the run's capture policy says.
    """
    links = {app.package_id: app.url for app in agent.binding.apps}
    if package_id not in links:
        known = ", ".join(links) or "none"
        raise FiredrillError("request.NOT_FOUND", f"{package_id} has no app. Tools with an app: {known}.")
    link, capture = links[package_id], agent.capture

    def redact(text: str) -> str:
        return text.replace(link, "[REDACTED]").replace(link.partition("#token=")[2], "[REDACTED]")

    def log(text: str) -> None:
        # A full log must not fail an agent that never asked for one.
        with suppress(FiredrillError):
            capture.log(redact(f"[{package_id}] {text}"))

    def keep_screenshot() -> None:
        if capture.policies["screenshots"] != "off" and not page.is_closed():
            path = Path(scratch, f"{package_id}.png")
            page.screenshot(path=path)
            capture.screenshot(path, "image/png")

    def keep_video() -> None:
        if filming and page.video:
            # Playwright finishes the file only when its context closes.
            context.close()
            capture.video(page.video.path(), "video/webm", f"{package_id}.webm")

    filming = capture.policies["video"] != "off"
    with ExitStack() as stack:
        scratch = stack.enter_context(TemporaryDirectory(prefix="recording-", dir=agent.root / ".firedrill"))
        context = stack.enter_context(
            browser.new_context(**context_options, record_video_dir=scratch if filming else None)
        )
        page = context.new_page()
        stack.callback(keep_video)
        stack.callback(keep_screenshot)
        page.on("console", lambda message: log(f"{message.type}: {message.text}"))
        page.on("pageerror", lambda error: log(f"uncaught: {error.message}"))
        try:
            page.goto(link)
            # Loading the helper takes the credential out of the address, before the agent can read it.
            page.evaluate('import("/_firedrill/client.js").then(() => {})')
        except Error as error:
            # Playwright quotes the link, so the original cannot be the cause.
            raise Error(f"Could not open the app of {package_id}: {redact(error.message)}") from None
        yield page
