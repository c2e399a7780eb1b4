"""The cluster of `kubectl` and its kin, and the account of `aws`, `gcloud` and `az`."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from armor_tui.acts.act import MADE, Act, Aim, Kind, Sort, can_have_an_aim
from armor_tui.acts.aims import CLUSTER_TOOLS, SOURCED, spread
from armor_tui.acts.aims.settings import Settings
from armor_tui.acts.arguments import Arg
from armor_tui.acts.program_call import ProgramCall

# These ask a chart's repository, and no cluster.
_HELM_ELSEWHERE = ("repo", "search", "show", "inspect", "template", "lint", "dependency", "dep", "plugin")
# The first words of the commands that choose an account.
_CHOOSING = ("config", "configure", "account", "auth", "login", "logout", "init", "sso")


class _Unreadable(Exception):
    pass


def on_clouds(call: ProgramCall, settings: Settings) -> list[Act]:
    sort = Sort.CLUSTER if call.name in CLUSTER_TOOLS else Sort.ACCOUNT
    aimed = [
        act for act in call.acts if can_have_an_aim(sort, act.kind, act.place) and not _is_of_a_file(act)
    ]
    if not aimed or (call.name == "helm" and "".join(call.sorted.subcommands[:1]) in _HELM_ELSEWHERE):
        return call.acts
    find = {"aws": _aws, "gcloud": _google, "gsutil": _google, "az": _azure}.get(call.name, _clusters)
    try:
        names = list(filter(None, find(call, settings)))
    except _Unreadable:
        names = [MADE]
    if settings.is_in_doubt or call.sorted.doubtful or call.hosts:
        names.append(MADE)
    return spread(call.acts, aimed, [Aim(sort, "" if MADE in name else name) for name in names])


def _is_of_a_file(act: Act) -> bool:
    return act.kind is Kind.READ and (act.is_tentative or act.target.startswith("/"))


def unsettled_by(call: ProgramCall) -> Iterator[str]:
    """The sorts of aim that may be others after this call."""
    only_asks = all(act.kind in (Kind.READ, Kind.FETCH, Kind.HARMLESS) for act in call.acts)
    if call.name not in CLUSTER_TOOLS:
        # Each of them can write a kubeconfig.
        if not only_asks or "get-credentials" in call.sorted.subcommands:
            yield Sort.CLUSTER
        if not only_asks and "".join(call.sorted.subcommands[:1]) in _CHOOSING:
            yield Sort.ACCOUNT


def _given(call: ProgramCall, *flags: str) -> list[str]:
    """The values of these flags. Where the catalogue does not list one, its value is taken to follow it."""
    found = [MADE if arg.is_glob else arg.text for arg in call.values(*flags)]
    words = list(takewhile(lambda text: text != "--", (arg.text for arg in call.args)))
    if call.program is None or any(flag.name in flags for flag in call.sorted.unlisted):
        found += (value for flag, value in pairwise(words) if flag in flags)
    # An empty value falls back on the default.
    return [text or MADE for text in found]


def _named_in_paths(call: ProgramCall, collection: str) -> list[str]:
    """A resource's full name, such as `projects/shop/secrets/db`, says whose it is."""
    return [
        name for arg in call.args for name in re.findall(rf"(?i)(?:^|[/=]){collection}/([^/]+)/", arg.text)
    ]


def _doubt_defaults(settings: Settings, sort: Sort) -> None:
    settings.doubt_after(sort, SOURCED)


def _clusters(call: ProgramCall, settings: Settings) -> list[str]:
    settings.is_in_doubt |= bool(_given(call, "--kube-apiserver"))
    contexts = _given(call, "--context", "--kube-context", "--kubecontext")
    clusters = _given(call, "--cluster")
    if contexts or clusters:
        return contexts + clusters
    _doubt_defaults(settings, Sort.CLUSTER)
    if call.name == "helm":
        if settings.variable("HELM_KUBEAPISERVER"):
            raise _Unreadable
        if context := settings.variable("HELM_KUBECONTEXT"):
            return [context]
    files = _given(call, "--kubeconfig")[-1:]
    files = files or list(filter(None, settings.variable("KUBECONFIG").split(":")))
    # Of several files, the first that names a context decides.
    for file in files or [settings.in_home(".kube/config")]:
        if any(contexts := [_current_context(settings.file(path)) for path in call.paths(Arg(file))]):
            return contexts
    return []


def _current_context(kubeconfig: bytes | None) -> str:
    if not kubeconfig:
        return ""
    import yaml

    try:
        # This loader makes nothing but texts, lists and dictionaries.
        fields: object = next(yaml.load_all(kubeconfig, getattr(yaml, "CBaseLoader", yaml.BaseLoader)), {})
    except (yaml.YAMLError, RecursionError) as error:
        raise _Unreadable from error
    context = fields.get("current-context", "") if isinstance(fields, dict) else None
    if not isinstance(context, str):
        raise _Unreadable
    return context


def _aws(call: ProgramCall, settings: Settings) -> list[str]:
    # The client takes any abbreviation of a flag.
    if profiles := _given(call, *("--profile"[:length] for length in range(3, len("--profile") + 1))):
        return profiles
    _doubt_defaults(settings, Sort.ACCOUNT)
    profile = settings.variable("AWS_PROFILE") or settings.variable("AWS_DEFAULT_PROFILE")
    if settings.variable("AWS_ACCESS_KEY_ID"):
        # A key outranks a profile, and only aws-vault says whose it is.
        return [profile, settings.variable("AWS_VAULT") or MADE]
    if profile:
        return [profile]
    files = {"AWS_CONFIG_FILE": ".aws/config", "AWS_SHARED_CREDENTIALS_FILE": ".aws/credentials"}
    paths = [settings.variable(name) or settings.in_home(usual) for name, usual in files.items()]
    return ["default"] if any(map(call.location.disk.kind_of, paths)) else []


def _google(call: ProgramCall, settings: Settings) -> list[str]:
    configurations = _given(call, "--configuration")
    others = configurations + _given(call, "--account", "--impersonate-service-account")
    others += _named_in_paths(call, "projects")
    if call.sorted.subcommands[:1] == ("projects",):
        others += (arg.text for arg in call.operands[:1])
    if projects := _given(call, "--project"):
        return projects + others
    _doubt_defaults(settings, Sort.ACCOUNT)
    if project := settings.variable("CLOUDSDK_CORE_PROJECT"):
        return [project, *others]
    folder = settings.variable("CLOUDSDK_CONFIG") or settings.in_home(".config/gcloud")
    active = "".join(configurations[-1:]) or settings.variable("CLOUDSDK_ACTIVE_CONFIG_NAME")
    active = active or _text(settings.file(f"{folder}/active_config")).strip() or "default"
    import configparser

    properties = configparser.RawConfigParser(strict=False)
    try:
        properties.read_string(_text(settings.file(f"{folder}/configurations/config_{active}")))
    except configparser.Error as error:
        raise _Unreadable from error
    return [properties.get("core", "project", fallback=""), *others]


def _azure(call: ProgramCall, settings: Settings) -> list[str]:
    given = _given(call, *("--subscription"[:length] for length in range(5, len("--subscription") + 1)))
    given += _named_in_paths(call, "subscriptions")
    if not given:
        _doubt_defaults(settings, Sort.ACCOUNT)
    elif not any(len(text) == 36 and text.count("-") == 4 for text in given):
        return given
    folder = settings.variable("AZURE_CONFIG_DIR") or settings.in_home(".azure")
    try:
        subscriptions = json.loads(settings.file(f"{folder}/azureProfile.json") or b"{}").get(
            "subscriptions", []
        )
        # A rule names a subscription, and a flag may give its id.
        names = {each["id"].lower(): str(each["name"]) for each in subscriptions}
        defaults = [str(each["name"]) for each in subscriptions if each.get("isDefault")]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise _Unreadable from error
    return [names.get(text.lower(), text) for text in given] or defaults


def _text(data: bytes | None) -> str:
    return (data or b"").decode("utf-8-sig", "replace")
