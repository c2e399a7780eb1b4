import pytest

from tests.looking.judging import verdict_on
from tests.support import cases


@pytest.mark.parametrize("case", cases("looking") + cases("scopes"), ids=lambda case: case["kind"])
def test_each_call_gets_its_verdict(made_up, case):
    wrong = []
    for call in case["calls"]:
        verdict = verdict_on((call["tool"], call["input"]), *case["typed"], cwd=call.get("cwd", "app"))
        if verdict.decision != call.get("expect", verdict.decision) or verdict.decision == call.get("not"):
            wrong.append((call["input"], verdict.reason))
    assert wrong == []
