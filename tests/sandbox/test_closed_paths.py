"""What stays closed though it is reached through a link, or lies in a folder that is open."""

import pytest

from armor_tui.policy.call import Scope, shell_call
from armor_tui.policy.judging.evaluator import decide
from armor_tui.policy.policies import Policies
from armor_tui.policy.shared.model import PROJECT_FILE, Shared, Sharing
from armor_tui.sandbox.calls import plan_for
from armor_tui.storage.machine import this_machine
from tests.sandbox.test_calls import HIDDEN, READ_ONLY, WRITABLE, add_hook, plan, shell
from tests.support import typed_rules


@pytest.fixture(autouse=True)
def app(home):
    assert (
        shell("git init -q app; mkdir app/kept .dotfiles; touch app/kept/a .dotfiles/a", home).returncode == 0
    )
    return home / "app"


@pytest.mark.parametrize(
    ("link", "target", "expected"),
    [
        ("app/.env", "app/kept/a", HIDDEN),
        ("app/.envrc", "app/kept/a", READ_ONLY),
        ("app/.vscode", "app/kept", READ_ONLY),
        ("app/gen", "app/kept", READ_ONLY),
        ("app/plain", "app/kept", WRITABLE),
        (".aws", ".dotfiles", HIDDEN),
        (".netrc", ".dotfiles/a", HIDDEN),
    ],
)
def test_what_a_closed_link_leads_to_is_closed(home, link, target, expected):
    (home / link).symlink_to(home / target)
    profile = plan("pytest", "policy add deny writing in gen").profile
    assert profile.access_to(str(home / target)) is expected
    assert profile.access_to(f"{home}/app/new.py") is WRITABLE


def test_a_secret_behind_a_link_in_home_is_hidden_where_all_around_is_readable(home, app):
    (app / "kept/.aws").mkdir()
    (home / ".aws-work").symlink_to(app / "kept/.aws")
    assert plan("pytest").profile.access_to(f"{app}/kept/.aws/credentials") is HIDDEN


def test_a_linked_secret_can_be_asked_for_and_a_tracked_one_stays_in_sight(app):
    (app / ".env").symlink_to("kept/a")
    assert plan("armor needs .env && pytest").profile.access_to(f"{app}/kept/a") is not HIDDEN
    shell("git add kept", app)
    assert plan("pytest").profile.access_to(f"{app}/kept/a") is WRITABLE


def profile_with(app, own_paths=(), sharing=None):
    policies = Policies(typed_rules("policy template coding"), machine=this_machine(), sharing=sharing)
    return plan_for(policies, decide(policies, shell_call("pytest", Scope(cwd=str(app)))), own_paths).profile


@pytest.mark.parametrize("name", ["claude-work", ".config/claude"])
def test_the_login_in_a_moved_settings_folder_is_hidden(home, app, name):
    (home / name).mkdir(parents=True)
    (home / name / ".credentials.json").write_text("{}")
    assert profile_with(app, [str(home / name)]).access_to(f"{home}/{name}/.credentials.json") is HIDDEN


def test_a_shared_policy_is_read_only(app):
    file, rules = app / "kept" / f"team{PROJECT_FILE}", typed_rules("policy add deny sending")
    file.write_text("{}")
    profile = profile_with(app, sharing=Sharing(lambda _: (Shared(str(file), rules, rules),)))
    assert profile.area_of(str(file))[1:3] == (READ_ONLY, "a shared policy")
    assert str(file.parent) in profile.pinned


def test_a_hook_that_the_line_moves_into_place_is_sandboxed(app):
    shell("git init -q sub", app)
    add_hook(app / "sub/.git/hooks/pre-commit")
    assert plan("mv sub other && cd other && git commit -m x").profile
    assert plan("mv kept other && git commit -m x") is None


def test_an_approved_unknown_call_cannot_make_a_settings_folder_that_is_absent(home, app):
    policies = Policies(typed_rules("policy template coding"), machine=this_machine())
    verdict = decide(policies, shell_call("frobnicate --x", Scope(cwd=str(app))))
    absent = f"{home}/.claude"
    assert plan_for(policies, verdict, [absent]).profile.access_to(f"{absent}/settings.json") is not WRITABLE
