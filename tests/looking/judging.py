import json
import os
from functools import cache

from armor_tui.policy.call import Call, Scope
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.policies import Policies
from armor_tui.storage.machine import this_machine, this_moment
from tests.support import typed_rules

CODING = "policy template coding"
_NOW = this_moment("/").now
_rules = cache(typed_rules)


def verdict_on(call, *typed, cwd="app", **machine):
    """`call` is a line, or a tool and its input. `/home/dev` stands for the home folder."""
    home = os.environ["HOME"]
    tool, fields = ("Bash", {"command": call}) if isinstance(call, str) else call
    fields = json.loads(json.dumps(fields).replace("/home/dev", home))
    policies = Policies(
        _rules(*typed or [CODING], moment=this_moment(f"{home}/app")._replace(now=_NOW)),
        machine=this_machine()._replace(**machine),
    )
    return decide(policies, Call(tool, fields, Scope(cwd=os.path.join(home, cwd.replace("/home/dev", home)))))


def table(text):
    """Rows of `verdict  line`."""
    return [tuple(row.split(None, 1)) for row in text.strip().split("\n")]
