"""Makes the manual's pictures by playing the app: `python -m tests.screens.screenshot`."""

import asyncio
import os
import tempfile
from pathlib import Path

import resvg_py

from scenarios.runs.run import start
from screens.open_run.run import OpenRun
from tests.screens.driving import seated
from tests.screens.keying import act, answer_all, reference_play

IMAGES = Path(__file__).parents[2] / "docs" / "images"


async def busy_morning():
    """The first morning of an open desk on which a client is funded while others wait."""
    _, batches = reference_play("open-2")
    run = start("open-2", submissions_a_day=None)
    for batch in batches:
        funded = [each for each in batch["actions"] if each["type"] == "execute_financing"]
        if funded and len(OpenRun(run).dues) > 2:
            break
        run.session.submit(batch)
    async with seated(run, (160, 42)) as person:
        await answer_all(person, batch)
        await act(person, funded[0], batch)
        await person.sees()
        return person.app.export_screenshot()


async def turning_point():
    """The drill on a risk, just after waiting instead of borrowing while money was cheap."""
    _, batches = reference_play("prefund")
    async with seated(start("prefund", submissions_a_day=None), (110, 30)) as person:
        await answer_all(person, batches[0])
        await person.press("h", "enter")
        await person.until(lambda: person.screen.lesson)
        await person.sees()
        return person.app.export_screenshot()


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    for name, scene in (("desk", busy_morning), ("review", turning_point)):
        with tempfile.TemporaryDirectory() as home:
            os.environ["FUNDING_DESK_HOME"] = home
            svg = asyncio.run(scene()).replace("Fira Code", "DejaVu Sans Mono")
        (picture := IMAGES / f"{name}.png").write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg)))
        print(picture)
