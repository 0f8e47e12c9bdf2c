"""Importing this registers `FundingDesk-v0` with Gymnasium."""

from desk.extras import needs_extra

with needs_extra("gym"):
    import gymnasium

gymnasium.register("FundingDesk-v0", entry_point="desk.gym.env:FundingDeskEnv")
