"""`armor check` and `armor diff`."""

import sys
from argparse import Namespace
from pathlib import Path

from armor_tui.agents.context import context_for
from armor_tui.analysis.checks import acceptance, run_checks
from armor_tui.analysis.checks.findings import Finding, Severity
from armor_tui.analysis.review.change import Change
from armor_tui.base.errors import ArmorError
from armor_tui.base.text import count
from armor_tui.cli import progress
from armor_tui.cli.gate import sides
from armor_tui.cli.gate.lines import places_of
from armor_tui.cli.gate.sarif import sarif
from armor_tui.cli.gate.sides import Side
from armor_tui.cli.gate.verdict import change_between, objections_in_words, report_json, report_tables
from armor_tui.cli.output import show, show_json
from armor_tui.policy.document import with_outer_keys
from armor_tui.policy.judging.verdict import ARMOR
from armor_tui.storage.calls.calls_file import read_tests
from armor_tui.storage.files import read_required
from armor_tui.storage.policies.formats import FORMATS, locate
from armor_tui.typed_commands.reply import finding_json
from armor_tui.views.findings import severity_cell, tally, without_plugin_notes
from armor_tui.views.table import Cell, Table, say


def _id_of(finding: Finding) -> str:
    """For commands such as `policy accept`, which also take the number that the message has."""
    return (
        f" [{finding.entry.id}]" if acceptance.can_be_accepted(finding) and finding.entry.has_own_id else ""
    )


def _require_one_format(arguments: Namespace) -> None:
    if arguments.json and arguments.format != "text":
        raise ArmorError(f"Give either --json or --format {arguments.format}.")


def check(arguments: Namespace) -> int:
    _require_one_format(arguments)
    if arguments.pending and arguments.format == "sarif":
        raise ArmorError("A proposal has no lines for SARIF to point at. Leave out --pending, or use --json.")
    context = context_for(arguments.policy)
    # In CI, a mistyped path must not pass as an empty policy.
    if arguments.policy and not any(
        locate(context.paths, policy_format).file.exists() for policy_format in FORMATS
    ):
        read_required(context.paths.policy)
    files = [context.load(policy_format) for policy_format in FORMATS]
    for stored in files:
        if stored.policy.fault:
            stored.require_sound()
    policies = context.policies(sound=False, known=files)
    tests = read_tests(context.paths)
    active = policies
    if arguments.pending:
        proposed = context.proposed(policies)
        policies = proposed._replace(
            rules=with_outer_keys(proposed.rules, policies.rules.outer_keys),
            commands=with_outer_keys(proposed.commands, policies.commands.outer_keys),
        )
    findings = run_checks(policies, tests, enforcer=arguments.enforcer)
    if arguments.pending and any(finding.is_accepted for finding in findings):
        # What a proposal accepts is not accepted until a person applies it.
        old = run_checks(active, tests, enforcer=arguments.enforcer)
        agreed = {finding.identity for finding in old if finding.is_accepted}
        unconfirmed = {(rule, each.check) for rule, each in acceptance.added(active.rules, policies.rules)}
        findings = [
            each
            if each.identity in agreed and (each.entry, each.check) not in unconfirmed
            else each._replace(is_accepted=False)
            for each in findings
        ]
    failed = any(finding.severity is Severity.RISK and not finding.is_accepted for finding in findings)
    if not (
        arguments.json or arguments.all or arguments.enforcer != ARMOR or context.has_plugin(context.paths)
    ):
        findings = without_plugin_notes(findings) if arguments.format == "text" else findings
    if arguments.json:
        show_json({"findings": list(map(finding_json, findings))})
    elif arguments.format == "sarif":
        listed = [finding for finding in findings if arguments.all or not finding.is_accepted]
        show_json(sarif(listed, places_of(listed, context.paths, policies, tests)))
    else:
        rows = [
            [severity_cell(finding), Cell(finding.check, "muted"), Cell(finding.message + _id_of(finding))]
            for finding in findings
            if arguments.all or not finding.is_accepted
        ]
        total = f"Findings: {tally(findings)}. {count(sum(bool(test.expect) for test in tests), 'saved test')} run."
        show([Table("", rows), say(total, "deny" if failed else "allow")])
    return 1 if failed else 0


def _sides(arguments: Namespace) -> tuple[Side, Side]:
    if arguments.base is not None:
        if arguments.files or not arguments.policy:
            raise ArmorError(
                "--base compares one file with its past. Name it with --policy FILE, and no other."
            )
        return sides.since(arguments.base, arguments.policy)
    if len(arguments.files) == 2:
        return sides.of_files(*map(Path, arguments.files))
    if arguments.files:
        raise ArmorError(
            "Give two files, OLD and NEW, or none to compare the active policy with the proposal."
        )
    context = context_for(arguments.policy)
    before, tests = context.policies(), read_tests(context.paths)
    return Side(before, tests), Side(context.proposed(before) if context.proposals() else before, tests)


def _show_change(arguments: Namespace, change: Change) -> None:
    if arguments.json:
        show_json(report_json(change))
    elif arguments.format == "markdown":
        from armor_tui.cli.gate.markdown import comment

        text = comment(change)
        progress.make_way()
        sys.stdout.buffer.write(f"{text}\n".encode())
    else:
        tables = report_tables(change)
        if objections := objections_in_words(change):
            tables.append(say(objections, "deny"))
        show(tables)


def show_diff(arguments: Namespace) -> int:
    _require_one_format(arguments)
    change = change_between(*_sides(arguments))
    _show_change(arguments, change)
    return 1 if arguments.no_new_access and change.objections_to_merging else 0
