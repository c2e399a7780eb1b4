"""A palette as a Textual theme, and as a style for each role."""

from rich.style import Style
from textual.theme import Theme

from armor_tui.storage.settings import Palette


def textual_theme(name: str, palette: Palette) -> Theme:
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


def role_styles(palette: Palette) -> dict[str, Style]:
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
    return (
        styles
        | badges
        | {"cursor": Style(bgcolor=palette.selection), "resting": Style(bgcolor=palette.surface)}
    )
