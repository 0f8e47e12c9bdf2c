"""Where a person's runs, settings and registry are kept."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home_folder() -> Path:
    """The user's data folder, unless FUNDING_DESK_HOME names another."""
    return Path(os.environ.get("FUNDING_DESK_HOME") or user_data_path("funding-desk"))
