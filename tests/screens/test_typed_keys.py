import pytest

from screens.base_app.typed_keys import TypedKeys


@pytest.mark.parametrize(
    "stray", [b"", b"\xff", b"\x1b[9999999u", b"\x1b[97;1;9999999u", b"\x1b[55296u", b"\x1b[" + b"9" * 25 + b"u"]
)
def test_stray_input_is_ignored_and_the_keys_around_it_arrive(stray):
    keys = TypedKeys()
    read = [*keys.read(b"a"), *keys.read(stray), *keys.read(b"b" + stray + b"\x1b[A")]
    assert [each.key for each in read] == ["a", "b", "up"]
