"""The shared files that apply in a project."""

import os
from functools import cache

from armor_tui.base.errors import ArmorError
from armor_tui.policy.rules.from_json import read_rules
from armor_tui.policy.rules.rule import RuleSet
from armor_tui.policy.shared.model import PROJECT_FILE, Shared, Sharing
from armor_tui.storage.paths import TRUSTED, Paths
from armor_tui.storage.shared.reading import read_shared
from armor_tui.storage.shared.trust import Trust, read_trusted, trust_key


def project_file(root: str) -> str:
    return trust_key(os.path.join(root, PROJECT_FILE))


def shared_file(path: str, trust: Trust | None) -> Shared | None:
    """None where there is neither a file nor a trusted copy."""
    now = read_shared(path)
    if trust is None:
        return Shared(path, now) if now else None
    if now and not now.errors and now.to_json()["rules"] == trust.rules:
        return Shared(path, now, now, trust.is_everywhere)
    return Shared(path, now, read_rules({"rules": trust.rules}), trust.is_everywhere)


def load_sharing(paths: Paths) -> Sharing:
    """Each file is read once, when a call first needs it. Load again to see a change."""
    try:
        trusted = read_trusted(paths)
    except ArmorError as error:
        # Nobody can tell which denies it held, so it counts as a shared file that is not understood.
        broken = (
            Shared(
                str(paths.personal.folder / TRUSTED),
                RuleSet(fault=str(error), wordless_fault=str(error)),
                is_everywhere=True,
            ),
        )
        return Sharing(lambda _: broken)

    @cache
    def file_at(path: str) -> Shared | None:
        # The policy itself may have such a name, and has had its say.
        return None if path == trust_key(paths.policy) else shared_file(path, trusted.get(path))

    @cache
    def at(root: str | None) -> tuple[Shared, ...]:
        names = [path for path, trust in trusted.items() if trust.is_everywhere]
        names += [project_file(root)] if root else []
        return tuple(filter(None, map(file_at, dict.fromkeys(names))))

    return Sharing(
        at, lambda: [os.path.dirname(path) for path, each in trusted.items() if not each.is_everywhere]
    )
