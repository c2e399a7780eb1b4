import json
import subprocess
import tomllib

import pytest

from armor_tui.agents.codex.config import trust_entry
from armor_tui.agents.registry import AGENTS
from armor_tui.agents.settings import Hook, hooks_in, read_settings
from tests.agents.hooking import payload, said
from tests.support import armor

THEIRS = {
    "model": "x",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}]},
}
CONFIG = '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"  # keep\n'


def enforcing():
    return json.loads(armor("doctor", "--json").stdout)["enforcing"]


def trust_every_hook(home):
    with (home / ".codex" / "config.toml").open("a") as config:
        for hook in AGENTS["codex"].installed_hooks():
            key, digest = trust_entry(AGENTS["codex"].hooks_file, hook)
            config.write(f'\n[hooks.state."{key}"]\ntrusted_hash = "{digest}"\n')


def test_the_trust_hash_is_the_one_that_codex_reports():
    hook = Hook(
        "PreToolUse",
        (0, 0),
        {"matcher": "*"},
        {"type": "command", "command": "armor hook codex", "timeout": 600, "onFailure": "block"},
    )
    assert (
        trust_entry(AGENTS["codex"].hooks_file, hook)[1]
        == "sha256:09a8c07088d9d734bb5e9d6b105973a206a5ac82ca03a53ef55a7ec23e7661b6"
    )


def test_install_keeps_the_rest_repeats_and_undoes(paths, home):
    hooks, config = home / ".codex" / "hooks.json", home / ".codex" / "config.toml"
    hooks.write_text(json.dumps(THEIRS))
    config.write_text(CONFIG)
    assert armor("install", "codex").returncode == 1
    result = armor("install", "codex", "--auto-approve", terminal=True)
    assert all(part in result.stdout for part in ("hook codex", "/hooks", "leaving the sandbox"))
    installed = hooks.read_bytes(), config.read_bytes()
    assert json.loads(installed[0])["hooks"]["PreToolUse"][0] == THEIRS["hooks"]["PreToolUse"][0]
    assert tomllib.loads(config.read_text())["mcp_servers"]["armor"]["args"][:2] == ["mcp", "serve"]
    armor("install", "codex", "--auto-approve", terminal=True)
    assert (hooks.read_bytes(), config.read_bytes()) == installed
    armor("uninstall", "codex", terminal=True)
    assert (json.loads(hooks.read_text()), config.read_text()) == (THEIRS, CONFIG)


@pytest.mark.parametrize("agent", ["codex", "claude"])
def test_the_installed_command_denies_once_the_policy_is_gone(home, agent):
    policy = home / "my $(policies)" / "it's.json"
    armor("install", agent, "--policy", policy, terminal=True)
    command = AGENTS[agent].installed_hooks()[0].handler["command"]

    def decision():
        return said(
            subprocess.run(
                command, shell=True, input=payload(), capture_output=True, text=True, check=True
            ).stdout
        )[0]

    assert decision() == "pass"
    policy.unlink()
    assert decision() == "deny"


def test_broken_settings_are_left_alone(paths, home):
    (home / ".codex" / "config.toml").write_text("[")
    result = armor("install", "codex", terminal=True)
    assert (result.returncode, "config.toml" in result.stderr, (home / ".codex" / "hooks.json").exists()) == (
        2,
        True,
        False,
    )


def test_an_untrusted_hook_counts_as_nothing(paths, home):
    plugin = {
        "hooks": {
            "PreToolUse": [{"hooks": [{"type": "command", "command": "node /opt/armorCodex/hook.mjs"}]}]
        }
    }
    (home / ".codex" / "hooks.json").write_text(json.dumps(plugin))
    assert enforcing() == "nothing"
    trust_every_hook(home)
    armor("install", "codex", terminal=True)
    assert enforcing() == "plugin"
    (home / ".codex" / "config.toml").unlink()
    trust_every_hook(home)
    assert enforcing() == "both"
    armor("install", "codex", "--auto-approve", terminal=True)
    assert enforcing() == "plugin"


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers.a.command = "x"\nmodel = "m"\nsandbox_mode = "read-only"\n',
        'mcp_servers.a.command = "x"\nmodel = "m"\n\n[features]\nhooks = true\n',
        'mcp_servers = { a = { command = "x" } }\nmodel = "m"\n',
        '[mcp_servers.a]\ncommand = "x"\n[features]\nhooks = true\n[mcp_servers.b]\ncommand = "y"',
        '[mcp_servers]\na.command = "x"\nb.command = "y"\n',
        CONFIG.replace("\n", "\r\n"),
    ],
)
def test_any_layout_of_config_toml_keeps_its_settings(paths, home, text):
    (config := home / ".codex" / "config.toml").write_bytes(text.encode())
    armor("install", "codex", terminal=True)
    installed = tomllib.loads(config.read_text())
    assert set(installed["mcp_servers"].pop("armor")) == {"command", "args"}
    assert installed == tomllib.loads(text)
    armor("uninstall", "codex", terminal=True)
    assert tomllib.loads(config.read_text()) == tomllib.loads(text)


@pytest.mark.parametrize("content", [b"", b"\r\n", "{}".encode("utf-8-sig")])
def test_blank_settings_hold_nothing(paths, home, content):
    (home / ".claude").mkdir(exist_ok=True)
    for name in (".claude/settings.json", ".claude.json"):
        (home / name).write_bytes(content)
    assert [armor(verb, "claude", terminal=True).returncode for verb in ("uninstall", "install")] == [0, 0]
    assert "hook claude" in (home / ".claude" / "settings.json").read_text()


def test_claude_blocks_calls_but_not_prompts_when_the_hook_fails(paths, home):
    armor("install", "claude", "--auto-approve", terminal=True)
    on_failure = {hook.event: hook.handler.get("onFailure") for hook in AGENTS["claude"].installed_hooks()}
    assert on_failure == {"PreToolUse": "block", "PermissionRequest": "block", "UserPromptSubmit": None}
    assert "older install" not in armor("doctor", "--json").stdout
    older = read_settings(AGENTS["claude"].hooks_file)
    for hook in hooks_in(older):
        hook.handler.pop("onFailure", None)
    (home / ".claude" / "settings.json").write_text(json.dumps(older))
    assert "Run `armor install claude --auto-approve` again" in armor("doctor", "--json").stdout
    assert enforcing() == "hook"


def test_installing_does_not_make_the_first_rules_stale(home):
    armor("policy", "template", "coding", terminal=True)
    refused = armor("install", "claude", terminal=True)
    assert "Run `armor yes`" in refused.stderr and not (home / ".claude/settings.json").exists()
    assert armor("yes", terminal=True).returncode == 0
