from scenarios.catalogue.home import home_folder
from screens.base_app.settings import read_keys


def test_keys_are_read_as_the_manual_and_the_help_spell_them():
    home_folder().mkdir()
    (home_folder() / "keys.toml").write_text('Submit =\xa0"F5"\ndown = "Ctrl + N,J"\n', encoding="utf-8")
    assert read_keys() == {"submit": "f5", "down": "ctrl+n,J"}
