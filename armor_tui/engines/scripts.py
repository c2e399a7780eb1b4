"""The `sh` script that starts one profile's sandbox. It runs outside, so it takes no program from the caller's PATH."""

import os
from collections.abc import Sequence
from pathlib import Path

from armor_tui.engines import bubblewrap, seatbelt
from armor_tui.sandbox.profile import Access, Area, Profile

_START = """\
# Written by armor. It runs its arguments inside the sandbox.
tool() { LC_ALL=C PATH=/usr/bin:/bin:/run/current-system/sw/bin "$@"; }
refuse() { printf 'armor: the sandbox could not start, so nothing ran: %s\\n' "$1" >&2; exit 125; }
is_there() { [ -e "$1" ] || [ -L "$1" ]; }
# Inside an agent's own sandbox, most of the disk is read-only. What cannot be made there, the command cannot make.
make_path() {
  armor_error=$(tool "$@" 2>&1) && return
  case $armor_error in *': Read-only file system') return 1 ;; esac
  refuse "a path that it needs cannot be made. $armor_error"
}
[ $# -gt 0 ] || refuse 'there is no command.'
"""
# Bubblewrap waits beside the command, and would die of a signal that the command means to handle. So it ignores
# them, and `env` gives them back to the command. A signal for this script alone is passed on.
_RUN_BUBBLEWRAP = """\
pass_on() {
  armor_waits=yes armor_child=
  read -r armor_child 2>/dev/null <"/proc/$!/task/$!/children"
  if [ -n "$armor_child" ]; then kill -s "$1" "$armor_child"; else kill -s KILL $!; fi 2>/dev/null
}
armor_folder=$(pwd -P) || refuse 'the current folder is gone.'
if tool /usr/bin/env --default-signal=INT -i 2>/dev/null; then
  trap '' INT QUIT TERM HUP
  { engine --die-with-parent -- /usr/bin/env --default-signal=INT,QUIT,TERM,HUP "PWD=$PWD" "$@" <&7 7<&- & } 7<&0
  trap 'pass_on TERM' TERM
  trap 'pass_on HUP' HUP
  armor_waits=yes
  while [ -n "$armor_waits" ]; do armor_waits=; wait $! 2>/dev/null; armor_status=$?; done
else
  (engine --die-with-parent -- "$@")
  armor_status=$?
fi
"""


def quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


def _joined(words: Sequence[str]) -> str:
    return " ".join(map(quoted, words))


def for_bubblewrap(program: str, profile: Profile, lock: str, filter_file: str | None) -> str:
    """`filter_file` holds the typing filter. Without one, the command is taken off its terminal."""
    lines = [_START, *_making_writable(profile)]
    empty = placeholders(profile)
    if empty:
        lines.append(f"exec 8<{quoted(lock)}; tool flock -s 8 2>/dev/null")
        # The sticky bit marks a folder as ours, for whichever sandbox ends last.
        lines.append(
            f'for armor_path in {_joined(empty)}; do is_there "$armor_path" || armor_absent=yes; done\n'
            f'[ -z "$armor_absent" ] || tool mkdir -p -m 1755 {_joined(empty)} 2>/dev/null'
        )
    # Each of these is mounted only if its variable is set.
    variables = {path: f"armor_has_{at}" for at, path in enumerate([*_to_be_made(profile), *empty])}
    for path, variable in variables.items():
        make = f" || make_path mkdir -p -m 1755 {quoted(path)}" if path in empty else ""
        lines.append(f"{variable}=; if is_there {quoted(path)}{make}; then {variable}=yes; fi")
    for area in bubblewrap.mounts(profile):
        # Bubblewrap would make an empty file in the place of one that has gone.
        if area.access is Access.HIDDEN and not area.is_folder and area.exists:
            gone = quoted(f"{area.path} has just gone. Try again.")
            lines.append(f"is_there {quoted(area.path)} || refuse {gone}")
    options = bubblewrap.options(profile, is_root=os.geteuid() == 0)
    words = " ".join([quoted(program), *(_option(option, variables) for option in options)])
    terminal = f'--seccomp 9 "$@" 9<{quoted(filter_file)}' if filter_file else '--new-session "$@"'
    lines += [f'engine() {{ exec {words} --chdir "$armor_folder" {terminal} 8<&-; }}', _RUN_BUBBLEWRAP]
    if empty:
        lines.append(_removing(empty))
    return "\n".join(lines)


def _option(option: list[str], variables: dict[str, str]) -> str:
    if option[0] != "--setenv" and (variable := variables.get(option[-1])):
        return f"${{{variable}:+{_joined(option)}}}"
    return _joined(option)


def for_seatbelt(program: str, profile: Profile) -> str:
    words = _joined([program, *seatbelt.arguments(profile)])
    return "\n".join([_START, *_making_writable(profile), "trap : INT", f'{words} "$@"', "armor_status=$?"])


def ending(profile: Profile, note: str, reporter: Sequence[str], said: Path | None = None) -> str:
    """`reporter` is the command that is given a control which has appeared."""
    lines = [""]
    if profile.watched:
        lines.append(
            f"for armor_path in {_joined(profile.watched)}; do\n"
            f'  if is_there "$armor_path"; then {_joined(reporter)} "$armor_path" </dev/null; fi\n'
            "done"
        )
    if note:
        saying = f"printf '%s\\n' {quoted(note)} >&2"
        if said:
            saying += f"; tool touch {quoted(str(said))} 2>/dev/null"
        lines.append(f'[ "$armor_status" = 0 ] || {{ {saying}; }}')
    return "\n".join([*lines, 'exit "$armor_status"\n'])


def _to_be_made(profile: Profile) -> dict[str, Area]:
    return {area.path: area for area in profile.areas if area.access is Access.WRITABLE and not area.exists}


def _making_writable(profile: Profile) -> list[str]:
    lines = []
    for path, area in _to_be_made(profile).items():
        make = f"make_path mkdir -p {quoted(path if area.is_folder else os.path.dirname(path))}"
        if not area.is_folder:
            make += f" && make_path touch {quoted(path)}"
        lines.append(f"is_there {quoted(path)} || {{ {make}; }}")
    return lines


def placeholders(profile: Profile) -> list[str]:
    """The empty folders that stand where a closed path is absent, outer ones first. Git shows no empty folder."""
    needed = (area for area in bubblewrap.mounts(profile) if area.path != "/")
    closed = [area.path for area in needed if area.access is not Access.WRITABLE and _is_placeholder(area)]
    parents = [path for path in profile.pinned if _is_placeholder(Area(path, Access.WRITABLE, ""))]
    return sorted([*parents, *closed]) if closed else []


def _is_placeholder(area: Area) -> bool:
    try:
        return os.lstat(area.path).st_mode & 0o171777 == 0o041755
    except OSError:
        return area.is_folder or not area.exists


def _removing(folders: list[str]) -> str:
    """Removing a folder unmounts it in every sandbox, so it waits for the last: one that is starting holds the
    lock, and a server that was left running shows the mount."""
    patterns = [word for path in folders for word in ("-e", f" {_as_in_mountinfo(path)} ")]
    return (
        "is_mounted_elsewhere() {\n"
        "  set --\n"
        "  for armor_path in /proc/[0-9]*; do\n"
        '    [ "$armor_path/ns/mnt" -ef /proc/$$/ns/mnt ] || set -- "$@" "$armor_path/mountinfo"\n'
        "  done\n"
        "  [ $# -gt 0 ] || return 1\n"
        f'  tool grep -qsF {_joined(patterns)} "$@"\n'
        "  case $? in 1 | 2) return 1 ;; *) return 0 ;; esac\n"
        "}\n"
        "if tool flock -n -x 8 2>/dev/null && ! is_mounted_elsewhere; then\n"
        "  set --\n"
        f"  for armor_path in {_joined(folders[::-1])}; do\n"
        '    if [ -k "$armor_path" ]; then set -- "$@" "$armor_path"; fi\n'
        "  done\n"
        '  tool rmdir "$@" 2>/dev/null\n'
        "fi\n"
        "exec 8<&-"
    )


def _as_in_mountinfo(path: str) -> str:
    return path.translate({ord(sign): f"\\{ord(sign):03o}" for sign in " \t\n\\"})
