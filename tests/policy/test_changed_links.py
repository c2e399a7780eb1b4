"""The editor, the MCP server and a waiting hook outlive changes to the disk."""

from pathlib import Path

from armor_tui.policy.call import Scope, shell_call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.storage.machine import this_machine
from tests.support import policies, rule


def decision(rules, line, root):
    call = shell_call(line, Scope(cwd=str(root), root=str(root)))
    return decide(policies(*rules)._replace(machine=this_machine()), call).decision


def test_a_link_to_the_project_is_followed_to_where_it_leads_now(paths):
    rules, current = [rule("a", "deny", "@write", params={"in": ["migrations/**"]})], Path.home() / "current"
    for release, other in (("one", "two"), ("two", "one")):
        current.with_name(release).mkdir()
        current.unlink(missing_ok=True)
        current.symlink_to(release)
        lines = (f"touch ~/{name}/migrations/a" for name in (release, other))
        assert [decision(rules, line, current) for line in lines] == ["deny", "allow"]


def test_a_project_that_becomes_a_link_to_home_is_none(paths):
    rules = [rule("a", "allow", "@delete", params={"in": ["project"]}), rule("b", "deny", "*")]
    (project := Path.home() / "app").mkdir()
    assert decision(rules, "rm notes", project) == "allow"
    project.rmdir()
    project.symlink_to(Path.home())
    assert decision(rules, "rm notes", project) == "deny"
