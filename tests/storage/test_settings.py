import re

import pytest

from armor_tui.base.errors import ArmorError
from armor_tui.storage.settings import (
    checked_palette,
    read_palettes,
    read_settings,
    remember_theme,
    settings_path,
)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_read_and_kept_however_they_were_saved(line_end, encoding):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_bytes(f'# mine{line_end}theme = "light"{line_end}'.encode(encoding))
    assert read_settings().theme == "light"
    remember_theme("dark")
    assert (read_settings().theme, "# mine" in settings_path().read_text()) == ("dark", True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('them = "light"', '"them" is no setting. Did you mean theme?'),
        ("theme = 1", '"theme" must be a name in quotes'),
        ('keys = "x"', '"keys" must be a table'),
        ("[keys]\nundo = 1", '"keys.undo" must be one text'),
    ],
)
def test_a_bad_setting_is_named(text, cause):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_text(text)
    with pytest.raises(ArmorError, match=f"settings.toml: {re.escape(cause)}"):
        read_settings()


def test_the_bundled_themes_pass_the_checks_that_a_users_must():
    palettes, problems = read_palettes()
    assert palettes and not problems
    assert [checked_palette(each._asdict()) for each in palettes.values()] == list(palettes.values())


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"muted": None}, '"muted": it is missing. Add it'),
        ({"mutd": "#000000"}, '"mutd": no such key'),
        ({"muted": "grey"}, '"muted": write the colour as six hex digits'),
    ],
)
def test_a_faulty_theme_is_told_the_key_and_the_cure(wrong, message):
    fields = read_palettes()[0]["dark"]._asdict() | wrong
    with pytest.raises(ArmorError, match=message):
        checked_palette({key: value for key, value in fields.items() if value is not None})
