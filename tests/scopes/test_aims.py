"""What a line is on. `?` is a target that is not known."""

import codecs
import json
import subprocess

import pytest

from tests.looking.judging import CODING, table, verdict_on

NEVER_MAIN = (CODING, 'policy add allow command "git push"', "policy add deny sending to branch main")


def aims(line, cwd="app"):
    found = {each.act.on for each in verdict_on(line, cwd=cwd).acts if each.act.on}
    return ",".join(sorted({aim.name or "?" for aim in found})) or "-"


@pytest.mark.parametrize(
    ("expected", "line"),
    table(r"""
main            git commit -m x
feat/wt         git switch feat/wt && git commit -m x
feat/wt         git checkout feat/wt && git add -A && git commit -m x && git push
feat/wt,main    git switch feat/wt; git commit -m x
feat/wt,main    git switch feat/wt || git commit -m x
feat/wt,main    ! git switch feat/wt && git commit -m x
feat/wt,main    (git switch feat/wt) && git push
b,main          git switch -c a && git switch -c b && (git switch main) && git switch b && git push origin HEAD main
a,main          git switch -c a && (git switch main) && git push
gone,main       git checkout gone && git commit -m x
new             git checkout -b new && git commit -m x
fix             git checkout -t origin/fix && git commit -m x
?               git switch - && git commit -m x
main            git checkout -- README.md && git commit -m x
feat/wt,main    for n in 1 2; do git push; (git switch feat/wt); done
feat/cart       git -C ../plain commit -m x
feat/wt         cd ../app-wt && git commit -m x
n               git worktree add -b n /tmp/made-up-wt && cd /tmp/made-up-wt && git commit -m x
?               git clone https://example.test/r.git sub && cd sub && git commit -m x
?               cd "$DIR" && git push
?,main          frob && git push
?,main          gh pr checkout 3 && git push
?,main          GIT_DIR=../plain/.git git push
?,main          git -c push.default=matching push
?,main          git config push.default matching && git push
main            CI=1 git push
main            npm run ship
feat/wt         git rebase main feat/wt
?,main          git rebase --update-refs feat/wt
-               git reset HEAD README.md
-               git reset README.md
main            git reset --soft HEAD~1
main            git pull origin feat/wt
-               git pull --ff-only
main            git fetch . feat/wt:main
main            git branch -f main feat/wt
old             git branch -D old
-               git branch new
-               git push --tags
main            git init -b feat/x && git push
main            git checkout -p feat/wt && git push
feat/inner,feat/wt,main git branch -M feat/inner feat/wt && git push origin HEAD
?,trunk         git -C "$D" push origin HEAD:trunk
?               git push origin ""
?               kubectl --context "" get pods
?,default       env -u AWS_PROFILE aws s3 ls
prod-1          gcloud projects delete prod-1
dev,prod        gcloud --project dev secrets delete projects/prod/secrets/x
dev,prod        az vm delete --subscription dev --ids /subscriptions/prod/x
-               git push origin tag v1
?               git push origin "$BRANCH"
?               gh pr merge 3
-               gh pr create --fill
?               gh api -X PUT repos/o/r/pulls/3/merge
dev             kubectl get pods
dev             kubectl apply -f a.yml && kubectl rollout restart deploy/web
prod-eu         KUBECONFIG=~/.kube/live kubectl get pods
prod-eu         export KUBECONFIG=~/.kube/live && kubectl get pods
?,dev           kubectl config use-context prod-eu && kubectl get pods
?,dev           kubectx prod-eu && kubectl get pods
?,dev           cp ~/.kube/live ~/.kube/config && kubectl get pods
?,dev           source env.sh && kubectl get pods
?,dev           sudo kubectl get pods
?,dev           ssh box kubectl get pods
?,dev           kubectl --server https://k.example.test get pods
a,b             kubectl --context a --cluster b get pods
dev             kubectl exec web -- ls --context other
prod            helm --kube-context prod list
prod            oc --context prod get pods
-               helm repo update
-               kubectl config get-contexts
default         aws s3 ls
prod            aws s3 ls --prof prod
dev             env AWS_PROFILE=dev aws s3 ls
?,default       AWS_PROFILE=prod bash -c 'aws s3 ls'
?,dev           sudo sh -c 'kubectl get pods'
?,default       AWS_PROFILE=prod uv run aws s3 ls
?,dev           AWS_PROFILE=dev; aws s3 ls
-               gcloud run services list
?               gcloud config set project x && gcloud run services list
shop            az group list --subscription shop
"""),
)
def test_a_line_is_on(made_up, expected, line):
    assert aims(line) == expected


@pytest.mark.parametrize(
    "saved",
    [
        b'current-context: "prod"  # live\r\nkind: Config\r\n',
        codecs.BOM_UTF8 + b"---\ncurrent-context: prod\n",
        "current-context: prod\n".encode("utf-16"),
        b'{"kind": "Config", "current-context": "prod"}',
        b"current-context:\n  prod\n",
    ],
)
def test_a_kubeconfig_as_people_save_it(own_copy, saved):
    (own_copy / ".kube/config").write_bytes(saved)
    assert aims("kubectl get pods") == "prod"


def test_a_broken_kubeconfig_is_unknown_and_an_absent_one_points_nowhere(own_copy):
    (own_copy / ".kube/config").write_text("current-context: [\n")
    assert aims("kubectl get pods") == "?"
    (own_copy / ".kube/config").unlink()
    assert aims("kubectl get pods") == "-"


def test_the_environment_and_the_tools_own_defaults(own_copy, monkeypatch):
    (own_copy / ".config/gcloud/configurations").mkdir(parents=True)
    (own_copy / ".config/gcloud/active_config").write_text("work\n")
    (own_copy / ".config/gcloud/configurations/config_work").write_text("[core]\nproject = shop-prod\n")
    (own_copy / ".azure").mkdir()
    identifier = "00000000-0000-0000-0000-000000000001"
    profile = {"subscriptions": [{"id": identifier, "name": "Prod EU", "isDefault": True}]}
    (own_copy / ".azure/azureProfile.json").write_text(json.dumps(profile), "utf-8-sig")
    monkeypatch.setenv("AWS_PROFILE", "prod")
    monkeypatch.setenv("KUBECONFIG", f"{own_copy}/none:{own_copy}/.kube/live:{own_copy}/.kube/config")
    lines = (
        "gsutil ls",
        "az group list",
        f"az group list --subscription {identifier}",
        "aws s3 ls",
        "helm list",
    )
    assert list(map(aims, lines)) == ["shop-prod", "Prod EU", "Prod EU", "prod", "prod-eu"]
    assert {verdict_on(line).decision for line in lines} == {"hold"}


@pytest.mark.parametrize(
    ("expected", "line"),
    table("""
hold   git push --all
deny   git push --all --force
deny   git push origin MAIN
deny   git push origin feat/wt:heads/main
allow  git push origin main:feat/copy
"""),
)
def test_a_deny_only_holds_a_target_that_is_not_known(made_up, expected, line):
    assert verdict_on(line, *NEVER_MAIN).decision == expected


def test_the_default_branch_is_the_remotes_head(own_copy):
    typed = CODING, 'policy add allow command "git push"', "policy add deny sending to the default branch"
    words = ["git", "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk"]
    subprocess.run(words, cwd=own_copy / "app", check=True)
    lines = (
        "git push origin trunk",
        "git push origin main",
        "git push other master",
        "git remote set-head origin x",
    )
    assert [verdict_on(line, *typed).decision for line in lines] == ["deny", "allow", "deny", "hold"]


def test_an_allow_covers_forcing_only_where_it_names_it(made_up):
    allow = "policy add allow sending to branch feat/*"
    lines = (
        "git push --force-with-lease origin feat/wt",
        "git push -d origin feat/wt",
        "git push origin feat/wt --tags",
    )
    assert {verdict_on(line, CODING, allow).decision for line in lines} == {"hold"}
    assert verdict_on(lines[0], CODING, f"{allow} with --force-with-lease").decision == "allow"


def test_the_reason_names_the_target(made_up):
    assert "pushes to origin/main" in verdict_on("git push", *NEVER_MAIN).reason
