"""The user's colours and keys, which are all that a widget knows of the app."""

from typing import cast

from rich.style import Style
from textual.app import App
from textual.dom import DOMNode
from textual.theme import Theme

from armor_tui.base.errors import ArmorError
from armor_tui.storage.paths import config_folder, short_path
from armor_tui.storage.settings import (
    Palette,
    Settings,
    read_palettes,
    read_settings,
    remember_theme,
    settings_path,
)
from armor_tui.ui.keys import Handlers, Keymap


def _textual_theme(name: str, palette: Palette) -> Theme:
    # Only Textual's own variables are used, so the style sheet holds under any theme.
    return Theme(
        name=f"armor-{name}",
        dark=palette.dark,
        primary=palette.accent,
        accent=palette.accent,
        secondary=palette.muted,
        foreground=palette.text,
        background=palette.background,
        surface=palette.surface,
        panel=palette.border,
        success=palette.allow,
        warning=palette.hold,
        error=palette.deny,
        variables={"input-selection-background": palette.selection},
    )


def _role_styles(palette: Palette) -> dict[str, Style]:
    styles = {
        "": Style(color=palette.text),
        "strong": Style(color=palette.text, bold=True),
        "muted": Style(color=palette.muted),
        "accent": Style(color=palette.accent, bold=True),
        "allow": Style(color=palette.allow, bold=True),
        "hold": Style(color=palette.hold, bold=True),
        "deny": Style(color=palette.deny, bold=True),
    }
    badges = {
        f"{role} badge": style + Style(bgcolor=palette.background, reverse=True)
        for role, style in styles.items()
    }
    cursors = {"cursor": Style(bgcolor=palette.selection), "resting": Style(bgcolor=palette.surface)}
    return styles | badges | cursors


def _shortened(problem: str) -> str:
    """A notice is narrow, and would break a long path in the middle."""
    return problem.replace(str(config_folder()), short_path(config_folder()))


class ThemedApp(App[None]):
    def __init__(self, *, remembers_theme: bool) -> None:
        super().__init__()
        self._remembers_theme = remembers_theme
        self.palettes, self.problems = read_palettes()
        try:
            settings = read_settings()
        except ArmorError as error:
            settings = Settings()
            self.problems.append(f"Settings skipped. {error}")
        self.keymap = Keymap(settings.keys)
        self.problems += [f"{settings_path()}: {problem}" for problem in self.keymap.problems]
        if settings.theme not in self.palettes:
            self.problems.append(f'{settings_path()}: there is no theme "{settings.theme}".')
        self.problems = list(map(_shortened, self.problems))
        self.show_palette(settings.theme if settings.theme in self.palettes else Settings().theme)
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for = self.theme

    def refresh_css(self, animate: bool = True) -> None:
        # Setting the first theme asks for this too, which would parse and lay out everything twice.
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def show_palette(self, name: str) -> None:
        theme = _textual_theme(name, self.palettes[name])
        self.palette_name, self.role_styles = name, _role_styles(self.palettes[name])
        self.register_theme(theme)
        self.theme = theme.name

    def choose_palette(self, name: str) -> None:
        self.show_palette(name)
        if not self._remembers_theme:
            return
        try:
            remember_theme(name)
        except ArmorError as error:
            raise ArmorError(_shortened(f"The theme lasts only until you quit. {error}")) from error


class Keyed(DOMNode):
    """A widget or screen that may answer keys."""

    @property
    def themed(self) -> ThemedApp:
        return cast(ThemedApp, self.app)

    def actions(self) -> Handlers:
        """What it can do now. A key runs the nearest handler at or above the focus."""
        return {}
