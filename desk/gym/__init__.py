"""Importing this registers `FundingDesk-v1` with Gymnasium."""

from desk.extras import needs_extra

with needs_extra("gym"):
    import gymnasium
    from gymnasium.envs.registration import WrapperSpec

    from desk.gym.reports import keep_nulls_in_vector_envs

# `make` puts these outside its time limit.
_WRAPPERS = (WrapperSpec("ReportWhenCutShort", "desk.gym.wrappers:ReportWhenCutShort", {}),)

gymnasium.register("FundingDesk-v1", entry_point="desk.gym.env:FundingDeskEnv", additional_wrappers=_WRAPPERS)
keep_nulls_in_vector_envs()
