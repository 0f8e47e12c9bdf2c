"""A report in a step's `info`, kept whole when a vector env merges several."""

from functools import wraps
from typing import Any

import numpy as np
from gymnasium.vector import VectorEnv

# A vector env types each array by the first value that it meets. A later None would become False, or raise.
NULLABLE = ("funded", "turning_point", "cost")


class ReportInfo(dict[str, Any]):
    """A plain report, marked as ours."""


def keep_nulls_in_vector_envs() -> None:
    """Gymnasium has no hook for this, so its merging is wrapped. All but a `ReportInfo` passes untouched."""
    merge = VectorEnv._add_info

    @wraps(merge)
    def add_info(self: Any, vector_infos: dict[str, Any], env_info: dict[str, Any], env_num: int) -> dict[str, Any]:
        if isinstance(env_info, ReportInfo):
            env_info = dict(env_info)
            for key in env_info.keys() & NULLABLE:
                vector_infos.setdefault(key, np.full(self.num_envs, None))[env_num] = env_info.pop(key)
                vector_infos.setdefault(f"_{key}", np.zeros(self.num_envs, bool))[env_num] = True
        return merge(self, vector_infos, env_info, env_num)

    VectorEnv._add_info = add_info  # type: ignore[method-assign]
