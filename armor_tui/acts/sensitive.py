"""The files that hold secrets, and those that make other programs run code. Letter case never counts."""

import re
from fnmatch import fnmatchcase
from functools import cache

_SAMPLES = r"(?:example|sample|template|tmpl|dist|defaults?|d\.ts)"
_NO_SAMPLE = r"(?!(?:[^/]*[._-])?(?:example|sample|template|tmpl|dist)(?:\.[^/]*)?$)"
# Each regex stands under texts of which every match has one. Few paths have any, so the hook compiles few.
_SECRET = {
    (".env",): (
        rf"/\.env(?:[._-](?!(?:[^/]*\.)?{_SAMPLES}(?:\.[^/]*)?$)[^/]+)?$"
        rf"|/(?!{_SAMPLES}\.|process\.|import\.meta\.)[^/]+\.env$"
    ),
    ("/.",): (
        r"/\.ssh(?:/(?!(?:[^/]*\.pub|known_hosts[^/]*|config)$)|$)"
        r"|/\.(?:aws|azure|gnupg|kube|oci|password-store|config/(?:gcloud|gh|glab-cli|hub|doctl|op|rclone|sops))(?:/|$)"
        r"|/\.(?:git-credentials|pgpass|my\.cnf|mylogin\.cnf|pypirc|vault-token|terraformrc|s3cfg|boto|htpasswd)$"
        r"|/\.(?:docker(?:/config\.json)?|(?:cargo|gem|terraform\.d|config/git)/credentials[^/]*|m2/settings[^/]*\.xml)$"
        r"|/\.(?:composer/auth|config/containers/auth)\.json$"
        r"|^/(?:root|(?:[^/]+/)*(?:home|users)/[^/]+)/\.(?:npmrc|yarnrc\.yml|gradle/gradle\.properties)$"
    ),
    (".dev.vars",): rf"/\.dev\.vars(?:[._-]{_NO_SAMPLE}[^/]+)?$",
    (".tfstate",): rf"/{_NO_SAMPLE}[^/]*\.tfstate(?:\.(?!lock\.info$)[^/]+)?$",
    # Browsers keep these names in a profile's folder. A project may have a `cookies` or a `logins.json` of its own.
    ("cookies", "/login data", "/web data", "/local state", "/logins", "/key3.db", "/key4.db", "/signons"): (
        r"/(?:cookies\.(?:sqlite|binarycookies)|login data(?: for account)?|key[34]\.db|signons\.sqlite)(?:-\w+)?$"
        r"|/(?:default|(?:guest |system )?profile(?: \d+)?|opera[^/]*|com\.operasoftware[^/]*"
        r"|application support/[^/]+|\.config/[^/]+)"
        r"/(?:network/)?(?:(?:extension |safe browsing )?cookies|web data|local state)(?:-journal|-wal)?$"
        r"|/(?:\.?mozilla|firefox|\.?thunderbird|\.?librewolf|profiles)/(?:.+/)?logins(?:-backup)?\.(?:json|db)$"
        r"|/library/cookies(?:/|$)"
    ),
    ("/.codex/", "/.claude/", "/.gemini/", "/.qwen/", "copilot/", "/opencode/", "cursor/"): (
        r"/\.(?:codex|claude|gemini|qwen|copilot)/(?:\.credentials|auth|oauth_creds|(?:mcp|a2a)-oauth-tokens[^/]*|gemini-credentials)\.json[^/]*$"
        r"|/\.copilot/(?:config\.json$|mcp-oauth-config(?:/|$))|/\.codex/secrets(?:/|$)"
        r"|/\.config/(?:github-copilot/(?:hosts|apps|oauth)|cursor/auth)\.json$|/share/opencode/(?:mcp-)?auth\.json$"
    ),
    ("/age/", "/age.", "/age_", "/age-", "/.age", "/.passage/", ".agekey"): (
        rf"/\.?age/(?:keys?|identity|identities)(?:\.txt)?$|/\.passage/identities$|/{_NO_SAMPLE}[^/]*\.agekey$"
        r"|/\.?age[._-](?:keys?|identity)(?:\.txt)?$"
    ),
    ("/id_",): r"/id_(?:rsa|dsa|ecdsa|ed25519)(?![^/]*\.pub$)(?![a-z])[\w-]*$",
    ("netrc",): r"/[._]netrc$",
    (".key", ".p12", ".pfx", ".jks", ".kdbx"): r"/[^/]*\.(?:key|p12|pfx|jks|keystore|kdbx)$",
    (".pem",): r"/[^/]*(?:key|priv)[^/]*\.pem$",
    ("/library/",): r"/library/keychains(?:/|$)",
    ("/etc/",): (
        r"/etc/(?:g?shadow|passwd|master\.passwd|security/opasswd|ssh/[^/]*_key)-?$|/etc/ssl/private(?:/|$)"
    ),
    ("/run/",): r"/run/secrets(?:/|$)",
    ("/proc/",): r"^/proc/.+/environ$",
}
_SECRET_UNLESS_TRACKED: dict[tuple[str, ...], str] = {
    (".tfvars", "credentials.json", "secrets.y"): (
        rf"/{_NO_SAMPLE}(?:[^/]*\.tfvars(?:\.json)?|\.?credentials\.json|\.?secrets\.ya?ml)$"
    ),
}
_SECRET_BY_CONTENT = {
    ("/.npmrc", "/.yarnrc", "/.envrc"): rf"/{_NO_SAMPLE}\.(?:npmrc|yarnrc(?:\.yml)?|envrc(?:\.[^/]+)?)$",
    (".git/", "git/config", "gitconfig", "/.gitmodules"): (
        r"\.git/(?:(?:modules|worktrees)/.+/)?config(?:\.worktree)?$|/\.config/git/config$|/\.?gitconfig[^/]*$|/\.gitmodules$"
    ),
}
SECRET_HINTS = tuple(
    text
    for table in (_SECRET, _SECRET_UNLESS_TRACKED, _SECRET_BY_CONTENT)
    for texts in table
    for text in texts
)
_CONTROL = (
    r"/\.(?:git|hg|husky|githooks|vscode|idea|zed|cursor|devcontainer|codex|gemini|copilot|opencode|vim|emacs\.d)(?:/|$)"
    r"|/\.claude(?:/(?!worktrees/)|$)"
    r"|/\.github/(?:hooks|copilot|extensions|agents|(?:mcp|lsp)\.json)(?:/|$)"
    r"|/\.config/(?:git|fish|nvim|systemd|autostart|armor-tui|direnv|zed|code|opencode)(?:/|$)"
    r"|/\.(?:gitconfig|gitmodules|npmrc|mcp\.json|claude\.json|envrc|pre-commit-config\.ya?ml|vimrc|exrc|nvim\.lua|emacs|dir-locals\.el)$"
    r"|/\.(?:profile|login|bash_(?:profile|login|logout|aliases)|(?:ba|z|k|c|tc)shrc|z(?:shenv|profile|login|logout))$"
    r"|/\.?(?:lefthook(?:-local)?\.ya?ml|opencode\.jsonc?)$|\.code-workspace$|/library/launch(?:agents|daemons)(?:/|$)"
    r"|^(?:/private)?/etc/(?:profile|bash\.?bashrc|bashrc|zsh|gitconfig|cron|systemd|ld\.so\.preload)"
)
# What a wildcard is held against. A `\1` is matched only by a wildcard.
_SECRET_NAMES = (
    ".env .env.local .env.production \1.env .ssh .aws .azure .gnupg .kube .docker .netrc .npmrc .git-credentials .pgpass "
    ".pypirc id_rsa id_ed25519 id_ecdsa \1.key \1.p12 \1.pfx key.pem .dev.vars"
).split(" ")
_SECRET_PATHS = ("/etc/shadow", "/etc/passwd", "/proc/self/environ", "/proc/1/environ")
_CONTROL_NAMES = ".git .vscode .claude .codex .envrc .mcp.json .bashrc .zshrc .profile .gitconfig .gitmodules .npmrc".split()
_LOOPBACK = r"(.+\.)?localhost|127(\.\d{1,3}){3}|0\.0\.0\.0|\[::1\]"
_GITHUB_CONTROLS = "hooks copilot extensions agents mcp.json lsp.json".split()


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _aims_at(names: list[str], path: str) -> bool:
    """`.en*` and `*.env` aim at a secret. A bare `*`, or `*.json`, aims at nothing."""
    for segment in path.split("/"):
        is_pointed = segment.startswith(".") or len(re.sub(r"[*?]|\[.*\]", "", segment)) > 1
        for name in names if is_pointed else ():
            # A wildcard at the start passes over a leading dot, unless the rest spells the name out.
            is_hidden = (
                name.startswith(".") and not segment.startswith((".", "[")) and name[1:4] not in segment
            )
            if not is_hidden and fnmatchcase(name, segment):
                return True
    return False


def _is_in(table: dict[tuple[str, ...], str], path: str) -> bool:
    for texts, pattern in table.items():
        for text in texts:
            if text in path and _compiled(pattern).search(path):
                return True
    return False


def is_secret_unless_tracked(path: str) -> bool:
    return _is_in(_SECRET_UNLESS_TRACKED, path.lower())


def may_hold_a_credential(path: str) -> bool:
    return _is_in(_SECRET_BY_CONTENT, path.lower())


def is_file_of_variables(path: str) -> bool:
    name = path.lower().rpartition("/")[2]
    return name.startswith((".env", ".dev.vars")) or name.endswith((".env", ".tfvars", ".tfvars.json"))


def is_secret(path: str, *, is_glob: bool = False) -> bool:
    """`path` may be relative, or a pattern for file names."""
    path = path.lower() if path.startswith("/") else f"/\1/{path.lower()}"
    if _is_in(_SECRET, path):
        return True
    if not is_glob:
        return False
    wild = "/".join(segment for segment in path.split("/") if re.search(r"[*?\[]", segment))
    if not wild:
        return False
    if path.startswith("/proc/") and path.count("/") > 2 and fnmatchcase("environ", path.rpartition("/")[2]):
        return True
    whole = (each for each in _SECRET_PATHS if each.count("/") == path.count("/") and not path.endswith("/*"))
    return _aims_at(_SECRET_NAMES, wild) or any(fnmatchcase(each, path) for each in whole)


def is_control(path: str, *, is_glob: bool = False) -> bool:
    path = path.lower() if path.startswith("/") else f"/\1/{path.lower()}"
    if _compiled(_CONTROL).search(path):
        return True
    in_github = path.partition("/.github/")[2].partition("/")[0]
    return is_glob and (_aims_at(_CONTROL_NAMES, path) or _aims_at(_GITHUB_CONTROLS, in_github))


def is_secret_variable(name: str) -> bool:
    last_words = "TOKEN|SECRETS?|PASSWD|PASS|PASSPHRASE|CREDENTIALS?|KEY|APIKEY|PAT|DSN|DATABASE_URL"
    return _compiled(rf"(^|_)({last_words})$|SECRET_|PASSWORD").search(name) is not None


def is_loopback(host: str) -> bool:
    return re.fullmatch(_LOOPBACK, host) is not None
