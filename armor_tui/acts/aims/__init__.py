"""The branch, cluster or account that a command is aimed at. Start at `following.py`."""

from armor_tui.acts.act import Act, Aim, Sort

FORGES = ("gh", "glab")
CLUSTER_TOOLS = ("kubectl", "helm", "oc", "k9s", "stern", "flux", "helmfile", "istioctl", "velero")
ACCOUNT_TOOLS = ("aws", "gcloud", "gsutil", "az")
PROGRAMS_ON = {Sort.BRANCH: ("git", *FORGES), Sort.CLUSTER: CLUSTER_TOOLS, Sort.ACCOUNT: ACCOUNT_TOOLS}
# Kept among the variables, under a name that none can have: how many switches are sure to have happened.
SWITCHED = "-switched"
# Stands in `Disk.unsettled` for any variable, after a sourced file.
SOURCED = "source"


def spread(acts: list[Act], aimed: list[Act], aims: list[Aim | None]) -> list[Act]:
    """`acts`, with each of `aimed` once for every aim. None stands for a part of the work that has no aim."""
    each_once = list(dict.fromkeys(aims)) or [None]
    return [act._replace(on=aim) for act in acts for aim in (each_once if act in aimed else [None])]
