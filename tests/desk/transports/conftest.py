import pytest


@pytest.fixture(scope="module", autouse=True)
def clients_home(tmp_path_factory):
    """Inspect keeps traces and sockets under the user's home."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "FUNDING_DESK_HOME"):
            patch.setenv(name, str(home))
        yield
