import pytest

from armor_tui.policy.rules.rule import Effect, Rule


def test_a_changed_copy_keeps_the_other_fields_and_nothing_cached():
    old = Rule({"a": 1}, "a", Effect.DENY, "bash", error="why")
    assert old.reach[0] == "bash"
    new = old._replace(tool="read")
    assert (new.raw, new.id, new.error, new.conditions, new.reach[0]) == ({"a": 1}, "a", "why", (), "read")


def test_a_record_is_frozen_and_knows_its_fields():
    with pytest.raises(AttributeError):
        Rule({}, "a", Effect.DENY, "bash").effect = Effect.ALLOW
    with pytest.raises(TypeError):
        Rule({}, "a", Effect.DENY, "bash", condition=())
