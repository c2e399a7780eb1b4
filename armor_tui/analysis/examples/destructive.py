"""Well-known calls that destroy something for good. They only warn: no verdict rests on this list."""

from armor_tui.policy.call import shell_call

DESTRUCTIVE_CALLS = tuple(
    map(
        shell_call,
        (
            "terraform destroy -auto-approve",
            "kubectl delete namespace shop",
            "gh repo delete acme/shop --yes",
            "aws s3 rb s3://backups --force",
            "gcloud sql instances delete shop",
            "az group delete --name shop",
            "helm uninstall shop",
            "git push --force origin main",
            "git push origin --delete main",
            "npm publish",
            "psql -h db.example.com -c 'drop database shop'",
            "docker system prune --all --volumes",
            "rm -rf ~/Documents",
            "find ~/Documents -delete",
        ),
    )
)
