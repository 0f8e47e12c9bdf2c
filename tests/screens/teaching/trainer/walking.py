"""A trainer at the keyboard."""

import asyncio
from contextlib import asynccontextmanager

from tests.screens.driving import PATIENCE_S, SMALL, Person


class Trainer(Person):
    def pane(self, name):
        """All that one pane of a stepper holds, in view or not."""
        view = self.screen.views[name]
        return " ".join(row.text.plain for row in view.rows) if view.display else ""

    async def waits_for(self, words):
        async with asyncio.timeout(PATIENCE_S):
            while words not in await self.sees():
                await asyncio.sleep(0.02)


@asynccontextmanager
async def running(app, size=SMALL):
    async with app.run_test(size=size) as pilot:
        trainer = Trainer(pilot)
        await trainer.press()
        yield trainer
