"""What `gymnasium.make` puts around the environments."""

from typing import Any, SupportsFloat

import gymnasium

from desk.gym.env import FundingDeskEnv
from engine.core.values import Json


class ReportWhenCutShort(gymnasium.Wrapper[str, Any, str, Any], gymnasium.utils.RecordConstructorArgs):
    """`max_episode_steps` ends an episode from outside, where the environment cannot see it."""

    def __init__(self, env: gymnasium.Env[str, Any]) -> None:
        gymnasium.utils.RecordConstructorArgs.__init__(self)
        gymnasium.Wrapper.__init__(self, env)

    def step(self, action: Any) -> tuple[str, SupportsFloat, bool, bool, Json]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if truncated and "report" not in info and isinstance(desk := self.unwrapped, FundingDeskEnv):
            rest, report = desk.settle()
            reward, info = float(reward) + rest, info | {"report": report}
        return observation, reward, terminated, truncated, info
