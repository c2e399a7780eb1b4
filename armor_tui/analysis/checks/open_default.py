"""No fail-closed default."""

from collections.abc import Iterator

from armor_tui.analysis.checks.findings import Audit, Finding, Fix, Severity
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.editing import set_default
from armor_tui.policy.rules.rule import Effect


def find(audit: Audit) -> Iterator[Finding]:
    rules = audit.rules
    catch_all = next((rule for rule in rules.entries if rule.is_catch_all), None)
    # A last rule for every act closes the policy too, though only under armor's hook.
    closes = next(
        (rule for rule in rules.act_rules if rule.act == HasAct(None) and rule.effect is not Effect.ALLOW),
        None,
    )
    scope = "under the plugin, " if closes else ""
    if not rules.fault and (
        catch_all is None or (catch_all is rules.default_rule and rules.default is Effect.ALLOW)
    ):
        yield Finding(
            Severity.WARNING,
            f"No fail-closed default: {scope}every call that no rule matches is allowed.",
            catch_all,
            Fix("hold by default", lambda: set_default(rules, Effect.HOLD)),
        )
