"""Makes the README's picture by playing the app: `python -m tests.screens.screenshot`."""

import asyncio
import os
import tempfile
from pathlib import Path

import resvg_py

from scenarios.runs.run import start
from tests.screens.driving import seated
from tests.screens.keying import act, answer_all, point_at, reference_play

PICTURE = Path(__file__).parents[2] / "docs" / "images" / "desk.png"


async def financing_day():
    """The practice desk with its first financing in the batch, and the cursor on the quote."""
    _, batches = reference_play("practice")
    run = start("practice", submissions_a_day=None)
    for batch in batches:
        if (action := batch["actions"][0])["type"] == "execute_financing":
            break
        run.session.submit(batch)
    async with seated(run, (160, 42)) as person:
        await answer_all(person, batch)
        await act(person, action, batch)
        await point_at(person, action["quote"].partition("@")[0])
        await person.sees()
        return person.app.export_screenshot()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["FUNDING_DESK_HOME"] = home
        os.environ.pop("NO_COLOR", None)
        svg = asyncio.run(financing_day())
    PICTURE.parent.mkdir(exist_ok=True)
    PICTURE.write_bytes(bytes(resvg_py.svg_to_bytes(svg_string=svg.replace("Fira Code", "DejaVu Sans Mono"))))
    print(PICTURE)
