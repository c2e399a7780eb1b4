"""A change that is shown again is not proven again."""

from armor_tui.analysis.review import change
from armor_tui.policy.language.parser import parse
from armor_tui.typed_commands.runner import run
from tests.support import AGENT, rule, write_rules


def test_a_proof_is_kept_for_the_same_change_and_no_other(context, paths, monkeypatch):
    proven, compare = [], change.compare
    monkeypatch.setattr(change, "compare", lambda *given: proven.append(given) or compare(*given))
    write_rules(paths, rule("rest", "hold", "*"))
    agent = context._replace(actor=AGENT)
    first = run(agent, parse("policy add allow sending")).data
    again = run(agent, parse("policy pending")).data
    assert first["verdict"] == "looser" and str(first["examples"]) in str(again)
    assert len(proven) == 1
    assert run(agent, parse("policy remove 1")).data.get("verdict") != "looser"
    assert run(agent, parse("policy add deny sending")).data["verdict"] == "stricter"


def test_a_damaged_one_is_made_again(context, paths):
    write_rules(paths, rule("rest", "hold", "*"))
    run(context, parse("policy add allow sending"))
    kept = paths.private / "proof"
    kept.write_bytes(kept.read_bytes().replace(b"looser", b"equal"))
    assert "looser" in str(run(context, parse("policy pending")).data)
