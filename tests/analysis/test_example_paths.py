import pytest

from armor_tui.analysis.access.model import model_of
from armor_tui.analysis.access.placing import placing_of
from armor_tui.analysis.proof.change import compare
from armor_tui.policy.policies import Policies
from tests.support import policies, typed_rules


@pytest.mark.parametrize(
    ("pattern", "path"), [(r"src/\[id\]/**", "src/[id]/notes.txt"), (r"src\gen", "src/gen/notes.txt")]
)
def test_an_example_is_a_path_that_the_pattern_was_meant_for(pattern, path):
    change = compare(policies(), Policies(typed_rules(f"policy add deny writing in '{pattern}'")))
    assert path in str(change.examples[0].call.input)


@pytest.mark.parametrize(("pattern", "path"), [(r"src/\[id\]/**", "'src/[id]'"), (r"src\gen", "src/gen")])
def test_the_grid_reads_a_pattern_in_the_same_way(pattern, path):
    (rule,) = typed_rules(f"policy add deny writing in '{pattern}'").entries
    placing = placing_of(rule, model_of(policies().machine))
    assert [call.line for _, call in placing.examples] == [f"touch {path}", f"rm {path}"]
