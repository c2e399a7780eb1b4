import pytest

from armor_tui.policy.call import Call, Scope
from armor_tui.policy.command_policies.model import Ticket
from armor_tui.policy.judging.evaluator import decide
from tests.support import command_rule as on
from tests.support import policies, rule

LS, ZAP, HOLD = (
    on("ls", "allow", "startsWith", "ls"),
    on("zap", "deny", "startsWith", "zap"),
    rule("z", "hold", "*"),
)
ALLOW_MONITOR, DENY_MONITOR = rule("m", "allow", "monitor"), rule("m", "deny", "monitor")


@pytest.mark.parametrize(
    ("rules", "tool", "line", "decision"),
    [
        ([ZAP], "Monitor", "ls && sudo zap", "deny"),
        ([LS, HOLD], "Monitor", "ls", "allow"),
        ([LS, HOLD], "Monitor", "ls; make", "hold"),
        ([ALLOW_MONITOR, HOLD], "Monitor", "make", "allow"),
        ([ALLOW_MONITOR, ZAP], "Monitor", "zap", "deny"),
        ([LS, DENY_MONITOR], "Monitor", "ls", "deny"),
        ([DENY_MONITOR], "Bash", "ls", "allow"),
        ([ZAP | {"tool": "monitor"}], "Monitor", "ls; zap", "deny"),
        ([ZAP | {"tool": "monitor"}], "Monitor", "$X", "hold"),
        ([rule("b", "deny")], "Monitor", None, "allow"),
        ([DENY_MONITOR], "Monitor", None, "deny"),
        ([LS, HOLD], "PowerShell", "ls", "hold"),
        ([LS | {"tool": "powershell"}, HOLD], "PowerShell", "ls", "hold"),
        ([ZAP], "PowerShell", "ls", "hold"),
        ([ZAP], "PowerShell", "ls; zap", "deny"),
        ([], "PowerShell", "ls", "allow"),
    ],
)
def test_rules(rules, tool, line, decision):
    call = Call(tool, {"command": line} if line else {"ws": {"url": "ws://example.invalid"}})
    assert decide(policies(*rules), call).decision == decision


def test_the_verdict_says_that_powershell_cannot_be_read():
    assert "it is PowerShell" in decide(policies(ZAP), Call("PowerShell", {"command": "ls"})).reason


def test_command_policies_apply():
    under = policies()._replace(tickets={"T": Ticket(("^ls$",), ("^zap",))})
    calls = [
        Call(tool, {"command": line}, Scope(ticket="T"))
        for tool in ("Monitor", "PowerShell")
        for line in ("ls", "zap")
    ]
    assert [decide(under, call).decision for call in calls] == ["allow", "deny", "hold", "deny"]
