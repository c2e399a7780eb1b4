"""Which variables may be set without changing what programs do."""

import re

from armor_tui.acts.arguments import Arg

# The names that may be handed to a program, and the values that they may have.
_HARMLESS = {
    **dict.fromkeys(
        "CI NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE COLORTERM COLUMNS LINES DEBUG VERBOSE LOG_LEVEL PORT "
        "RUST_BACKTRACE RUST_LOG RUST_TEST_THREADS CARGO_TERM_COLOR CARGO_INCREMENTAL CARGO_NET_OFFLINE CGO_ENABLED "
        "GOOS GOARCH GOMAXPROCS GO111MODULE GOWORK PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONHASHSEED PYTHONUTF8 "
        "PYTHONIOENCODING PYTHONFAULTHANDLER NODE_NO_WARNINGS NODE_DISABLE_COLORS GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS "
        "GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_AUTHOR_DATE GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL GIT_COMMITTER_DATE "
        "GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED DOTNET_NOLOGO DOTNET_CLI_TELEMETRY_OPTOUT NEXT_TELEMETRY_DISABLED "
        "DO_NOT_TRACK HOMEBREW_NO_AUTO_UPDATE OMP_NUM_THREADS CUDA_VISIBLE_DEVICES SOURCE_DATE_EPOCH".split(),
        r"[\w.,:=*@+ -]*",
    ),
    **dict.fromkeys(
        "LANG LANGUAGE LC_ALL LC_COLLATE LC_CTYPE LC_MESSAGES LC_NUMERIC LC_TIME TERM".split(), r"[\w.@-]*"
    ),
    **dict.fromkeys(
        "NODE_ENV RAILS_ENV RACK_ENV APP_ENV MIX_ENV FLASK_ENV".split(), "test|testing|development|dev"
    ),
    **dict.fromkeys("PAGER GIT_PAGER GH_PAGER AWS_PAGER MANPAGER SYSTEMD_PAGER".split(), "|cat"),
    **dict.fromkeys("EDITOR GIT_EDITOR GIT_SEQUENCE_EDITOR".split(), "true|:"),
    "TZ": r"[A-Za-z][\w/+-]*",
    "NODE_OPTIONS": r"(--(max[-_]old[-_]space[-_]size=\d+|no-warnings|enable-source-maps|experimental-vm-modules) ?)*",
    # Folders under the one that the command works in.
    "PYTHONPATH": r"(\.|(\./)?\w[\w/-]*)(:(\.|(\./)?\w[\w/-]*))*",
}
# A bare assignment reaches programs only if the name is exported already, as these usually are.
_OBEYED = (
    r"(?i:\w*(path|_proxy)|npm_config_\w+)|HOME|IFS|ENV|SHELL|USER|TMPDIR|TMP|TEMP|(OLD)?PWD|GLOBIGNORE|CC|CXX|AR|LD|BROWSER|VISUAL"
    r"|\w*(EDITOR|PAGER|OPTS?|OPTIONS|FLAGS|ASKPASS|_HOME|CONFIG|PROFILE|_HOST|_WRAPPER|_COMMAND)|KUBE\w+|LESS\w*|PG[A-Z]+|GO[A-Z0-9]+"
    r"|(LD|DYLD|GIT|GH|SSH|AWS|AZURE|CLOUDSDK|DOCKER|XDG|NODE|NPM|YARN|PIP|UV|CARGO|RUSTUP|BUNDLE|GEM|TF|SSL|CURL|ARMOR\w*|CODEX|CLAUDE)_\w+"
    r"|(PYTHON|PERL|RUBY|RUST|JAVA|BASH|ZSH|HIST)\w+"
)


def may_be_passed(name: str, value: Arg) -> bool:
    """For a leading assignment or an export."""
    return name in _HARMLESS and re.fullmatch(_HARMLESS[name], value.text) is not None


def may_be_set(name: str, value: Arg) -> bool:
    """For a bare assignment."""
    is_the_lines_own = name.islower() and name.endswith("_path")
    return may_be_passed(name, value) or is_the_lines_own or not re.fullmatch(_OBEYED, name)
