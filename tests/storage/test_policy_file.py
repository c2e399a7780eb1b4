import json

import pytest

from armor_tui.base.errors import ArmorError
from armor_tui.policy.call import SavedTest, shell_call
from armor_tui.policy.judging import plugin
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.calls.calls_file import read_calls, update_tests
from armor_tui.storage.paths import find_paths
from armor_tui.storage.policies.formats import RULES
from tests.support import rule

TEXT = json.dumps({"rules": [rule("é", "deny")]}, indent=2, ensure_ascii=False)


def test_files_are_found_as_the_plugin_finds_them(home):
    assert find_paths(environ={}).policy == home / ".codex/armorcodex/policy.json"
    variables = {"CODEX_PLUGIN_DATA": "", "CLAUDE_PLUGIN_DATA": "/b", "ARMORCODEX_DATA_DIR": "/c"}
    found = find_paths(environ=variables | {"ARMORCODEX_POLICY_FILE": "/d/p.json"})
    assert (str(found.policy), str(found.folder)) == ("/d/p.json", "/b")
    assert str(find_paths("/e/p.json", variables).folder) == "/e"


def test_a_missing_file_is_an_empty_policy(context):
    stored = context.load(RULES)
    assert (stored.version, stored.policy.entries, stored.policy.errors) == (0, (), [])


@pytest.mark.parametrize(
    ("data", "plugin_sees"),
    [
        (TEXT.encode(), 1),
        (TEXT.replace("\n", "\r\n").encode(), 1),
        (TEXT.encode("utf-8-sig"), 0),
        (TEXT.encode("utf-16"), 0),
        (TEXT.replace("rules", "Rules").encode(), 0),
    ],
)
def test_a_file_as_people_save_it(context, data, plugin_sees):
    context.paths.policy.write_bytes(data)
    rules = context.load(RULES).policy
    assert [entry.id for entry in rules.entries] == ["é"]
    assert len(plugin.view(rules).entries) == plugin_sees


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'{"rules": [\n{"id": "a"},\n]}', "line 2, column 12: JSON allows no trailing comma"),
        (b'{\n// mine\n"rules": []}', "line 2, column 1: JSON allows no comment"),
        (b'{"rules": [', "cut short"),
        (b'{"rules": [],\n"rules": []}', 'line 2: the key "rules" stands twice'),
        (b'{"rules": ["\\s"]}', "doubled"),
        (TEXT.encode("cp1252"), "line 4: this is not UTF-8"),
        (b"[]", "must hold an object"),
        (b"{}", "no list of rules"),
        (b'{"rules": [], "version": "x"}', '"version"'),
        (b'{"rules": [NaN]}', "no JSON number"),
        (b'{"rules": [], "policy": {"rules": []}}', "beside"),
        pytest.param(b"[" * 100_000, "nests deeper", id="deep"),
        pytest.param(b'{"rules": [' + b"1," * 20_000 + b"1]}", "limit of 20,000", id="long"),
        (b'{"policy": {"schemaVersion": "armor.policy.v2", "rules": []}}', "armor.policy.v2"),
    ],
)
def test_a_broken_file_names_its_cause(context, data, cause):
    context.paths.policy.write_bytes(data)
    with pytest.raises(ArmorError, match=r"policy\.json") as raised:
        context.policies()
    assert cause in str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_calls_as_people_save_them(encoding):
    text = (
        '# mine\r\n\r\n{"Tool": "Bash", "input": {"command": "a\u2028b"}, "expect": "Require_Approval"}\r\n'
    )
    assert read_calls(text.encode(encoding), "f") == [SavedTest(shell_call("a\u2028b"), Effect.HOLD)]


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_calls_with_any_line_ends(ending):
    assert len(read_calls(ending.join([b'{"tool": "a", "input": {}}'] * 2), "f")) == 2


def test_a_bad_call_names_its_line():
    with pytest.raises(ArmorError, match='f: line 2: "expect"'):
        read_calls(b'\n{"tool": "a", "input": {}, "expect": "no"}', "f")


def test_saving_a_test_keeps_the_rest_of_the_file(paths):
    file = paths.folder / "policy-tests.jsonl"
    file.write_text('# mine\n{"tool": "bash", "input": {"command": "ls"}, "why": "x"}')
    update_tests(paths, save=[SavedTest(shell_call("ls"), Effect.DENY)])
    assert (
        file.read_text()
        == '# mine\n{"tool": "bash", "input": {"command": "ls"}, "why": "x", "expect": "deny"}\n'
    )
