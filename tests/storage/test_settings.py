import pytest

from armor_tui.storage.settings import read_settings, remember_theme, settings_path


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_are_read_and_kept_however_they_were_saved(line_end, encoding):
    settings_path().parent.mkdir(parents=True)
    settings_path().write_bytes(f'# mine{line_end}theme = "light"{line_end}'.encode(encoding))
    assert read_settings().theme == "light"
    remember_theme("dark")
    assert (read_settings().theme, "# mine" in settings_path().read_text()) == ("dark", True)
