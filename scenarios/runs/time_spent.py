"""How long a person has spent on a run. It is kept beside the log, and no verdict depends on it."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.core.log.store import Store

ASIDE = "time spent"
Seconds = Annotated[float, Field(ge=0, lt=1e11)]


class TimeSpent(BaseModel):
    model_config = ConfigDict(defer_build=True)

    # A random token drawn at the first key press, so two files that share it are copies of one.
    mark: str = ""
    # By day.
    seconds: dict[int, Seconds] = {}
    # The last key or click, in seconds since 1970.
    last_active: Seconds = 0

    @classmethod
    def read(cls, stored: str) -> "TimeSpent":
        try:
            return cls.model_validate_json(stored)
        except ValidationError:  # The run was never in the app, or this is damaged. Either way the time is unknown.
            return cls()


def time_spent(store: Store) -> TimeSpent:
    return TimeSpent.read(store.aside(ASIDE))
