import json
import re
from datetime import timedelta

import pytest

from armor_tui.base.errors import ArmorError, Refusal
from armor_tui.policy.judging import plugin
from armor_tui.policy.rules import editing
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.policies.formats import RULES
from armor_tui.storage.policies.history import all_versions
from armor_tui.workflow.confirm import confirm
from armor_tui.workflow.staging import Staged, discard, stage_change
from tests.support import AGENT, NOW, ids_on_disk, on_disk, rule, rule_set, write_rules


def stage(context, tool="bash"):
    new = editing.make_rule(Effect.DENY, tool)
    return stage_change(context, RULES, lambda rules: editing.insert(rules, [new]), f"deny {tool}")


def waiting(context):
    return Staged(context.proposals()[0], context.load(RULES))


def rewrite_slot(paths, **fields):
    slot = on_disk(paths, "policy-pending.json") | fields
    (paths.folder / "policy-pending.json").write_text(json.dumps(slot))


def test_a_proposal_is_in_the_plugins_format(context, paths):
    write_rules(paths, rule("policy4", "allow"), version=3)
    stage(context)
    slot = on_disk(paths, "policy-pending.json")
    assert re.fullmatch("pol_[0-9a-f]{8}", slot["proposalId"])
    assert (slot["baseVersion"], slot["expiresAt"]) == (3, "2026-03-01T12:30:00.000Z")
    assert slot["basePolicyHash"] == plugin.policy_hash(rule_set(rule("policy4", "allow")))
    assert slot["proposalHash"] == plugin.policy_hash(
        rule_set(rule("policy5", "deny"), rule("policy4", "allow"))
    )
    assert ids_on_disk(paths) == ["policy4"]


def test_a_proposal_of_the_plugin_can_be_confirmed(context, paths):
    stage(context)
    rewrite_slot(paths, baseContentHash=None, proposalContentHash=None, stagedBy="mcp")
    assert confirm(context, waiting(context)).version == 1
    assert on_disk(paths, "policy-pending.json") is None
    assert "staged by the agent" in on_disk(paths)["history"][-1]["reason"]


def test_a_write_keeps_mode_symlink_unknown_keys_and_the_first_policy(context, paths, home):
    real = home / "dotfiles.json"
    real.write_text(
        json.dumps({"team": "a", "policy": {"note": 1, "rules": [rule("old", "allow", comment="mine")]}})
    )
    real.chmod(0o640)
    paths.policy.symlink_to(real)
    confirm(context, stage(context))
    content = json.loads(real.read_text())
    assert paths.policy.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert (content["team"], content["policy"]["note"], content["policy"]["rules"][1]["comment"]) == (
        "a",
        1,
        "mine",
    )
    assert [(entry["version"], len(entry["policy"]["rules"])) for entry in content["history"]] == [
        (0, 1),
        (1, 2),
    ]


def test_only_a_person_confirms(context, paths):
    with pytest.raises(Refusal, match="Only a person"):
        confirm(context._replace(actor=AGENT), stage(context))
    assert not paths.policy.exists()


def test_an_expired_proposal_is_refused(context):
    with pytest.raises(Refusal, match="expired"):
        confirm(context._replace(clock=lambda: NOW + timedelta(minutes=30)), stage(context))


def test_a_rule_that_the_plugins_hash_misses_is_tampering(context, paths):
    staged = stage(context)
    rewrite_slot(paths, proposedPolicy={"rules": [rule("x", "Allow", "*"), rule("policy1", "deny")]})
    with pytest.raises(Refusal, match="changed after it was shown"):
        confirm(context, staged)
    with pytest.raises(Refusal, match="tampered"):
        confirm(context, waiting(context))


def test_a_base_edit_that_the_plugins_hash_misses_is_stale(context, paths):
    stage(context)
    write_rules(paths, rule("x", "Deny", "*"))
    with pytest.raises(Refusal, match="stale"):
        confirm(context, waiting(context))
    assert ids_on_disk(paths) == ["x"]


def test_a_change_builds_on_its_own_proposal_and_never_on_anothers(context):
    agent = context._replace(actor=AGENT)
    stage(context, "a")
    assert [entry.tool for entry in stage(context, "b").proposal.policy.entries] == ["b", "a"]
    with pytest.raises(Refusal, match="staged by dev"):
        stage(agent)
    with pytest.raises(Refusal, match="Only a person"):
        discard(agent, waiting(context).proposal)


def test_another_format_is_never_written(context, paths):
    paths.policy.write_text(text := '{"schemaVersion": "armor.policy.v1", "statements": []}')
    with pytest.raises(ArmorError, match=r"armor\.policy\.v1"):
        stage(context)
    assert paths.policy.read_text() == text


def test_old_versions_move_to_the_archive(context, paths):
    past = [{"version": number, "policy": {"rules": []}} for number in range(1, 201)]
    write_rules(paths, version=200, history=past)
    confirm(context, stage(context))
    assert len(on_disk(paths)["history"]) == 50
    assert [entry.version for entry in all_versions(paths, context.load(RULES))] == list(range(1, 202))
