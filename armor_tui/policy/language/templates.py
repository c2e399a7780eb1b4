"""Whole policies to start from: one for coding, the plugin's four, and one that lets an agent look around."""

from functools import reduce
from typing import NamedTuple

from armor_tui.policy.language.clauses import read_clauses
from armor_tui.policy.language.tokens import Cursor, tokenize
from armor_tui.policy.rules.editing import add_guard, insert
from armor_tui.policy.rules.quoting import quote
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.policy.rules.wildcards import any_in_a_command

_WRITING_FLAGS = rf"^(git|rg) {any_in_a_command()}--(output|pre|hostname-bin)\b"


class Template(NamedTuple):
    about: str
    # In priority order, in the words of the command language.
    clauses: str
    guards: tuple[str, ...] = ()

    def applied_to(self, rules: RuleSet) -> RuleSet:
        wanted = read_clauses(Cursor(tokenize(self.clauses))) if self.clauses else []
        # A rule that is already there keeps its id and the others get unused ones, so that the diff reads well.
        there = {(rule.effect, rule.reach): rule for rule in rules.entries if not rule.error}
        named = insert(rules, wanted).entries[: len(wanted)]
        replaced = rules.with_entries(there.get((rule.effect, rule.reach), rule) for rule in named)
        return reduce(add_guard, reversed(self.guards), replaced)


TEMPLATES = {
    "coding": Template(
        "Work freely in the project; no secrets; ask for the rest",
        'deny command "git push" with --force or -f or --mirror, '
        "hold using secrets, "
        "deny reading secrets, "
        'hold any act on cluster or account "*prod*", '
        "allow harmless calls, "
        "allow reading in the project or temp or system or dependency caches or the agent's own files, "
        "allow writing in the project or temp or the agent's own files, "
        "allow deleting in temp or disposable files, "
        "allow running in the project or temp, "
        "allow fetching from local or service, "
        "hold everything else",
        guards=("wipe", "pipe-to-shell"),
    ),
    "balanced": Template(
        "Hold shell commands and edits; allow the rest",
        "hold apply_patch, hold bash, hold edit and write and multiedit and notebookedit",
    ),
    "strict-read-only": Template(
        "Hold every shell command; let tools read the project; deny the rest",
        "deny apply_patch, hold bash, allow harmless calls, allow reading in the project, hold reading, deny *",
    ),
    "lockdown": Template("Hold every call", "hold *"),
    "read-only": Template(
        "Allow looking at files and git history, but not secrets; deny the rest",
        f"deny bash matching {quote(_WRITING_FLAGS)}, "
        r'allow bash matching "^(ls|cat|head|tail|wc|nl|grep|rg|pwd|cd)( |$)", '
        r'allow bash matching "^git (status|diff|log|show|blame|ls-files)( |$)", '
        r'allow bash matching "^sed -n \x27?\d+,\d+p\x27?( \w[\w./-]*)*$", '
        "allow read and grep and glob and view_image, allow harmless calls, deny *",
        guards=("secrets",),
    ),
    "all-allow": Template("No rules: allow every call", ""),
}
