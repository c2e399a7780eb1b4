"""The readers for programs on files, text and the machine. Each line is judged, and never run."""

import pytest

from tests.acts.reading import acts_of, all_acts, listed

CASES = r"""
sed -n '/^def /,/^$/p;$=' a → read project
sed -E 's|[^/]*$||; s/[/]/w/g; y/ab/cd/' → harmless
sed ':a;N;$!ba;s/\n/ /g' → harmless
sed -n '/a/{n;p}' → harmless
sed '1a w /etc/x' → harmless
sed -e '1i\' -e 'w /etc/x' → harmless
sed 's/a/b/w /dev/stdout' → harmless
sed 's/a/b/gw /etc/x' → write system
sed -e p -e 'W /etc/x' → write system
sed 'r /home/user/a' → read home
sed '1R .env' → read project, read secrets
sed '1e frob' → run unknown
sed 'bx;w /etc/x' → write system
sed 's/[/]/x/;e' → run unknown
sed 'sxaxbxe' → unknown
sed "s/a/$b/" a → read project, unknown
sed -f /tmp/a.sed a → run temp, read project
sed s/a/b/ -i /etc/a → read system, write system
sed -ni.bak p a → read project, write project
sed -i .bak s/a/b/ a → read project, write project
sed -i .bashrc -e s/a/b/ → read project, write project, write controls
sed -irc p .zsh → read project, write project, write controls
sed -i'/etc/*' p a → read project, write project, write unknown
sed -i p 'w /etc/x' a → read project, write project, write system
sed --in-pl p a → read project, unknown
awk 'NR>1 && $2 >= 3 || /a|b/ {n++} END {print n/2, (n>1)}' → harmless
awk '{ if ($1 > 2) print "a > b | c"; else print }' → harmless
awk -F'|' '{printf "%s|%s\n", $1, $2 > "/dev/stderr"}' → harmless
awk '/x/ {getline; print}' → harmless
awk '{print $1} $2 > 1' n=1 a → read project
awk '{print > "/dev/stderr" "x"}' → unknown
awk '{printf("a") >> "x"}' → unknown
awk '{print | "sh"}' → unknown
awk 'BEGIN{"id" | getline x}' → unknown
awk 'BEGIN{while ((getline x < "/a") > 0) print x}' → unknown
awk 'BEGIN{print ENVIRON["A"]}' → unknown
awk 'BEGIN{ARGV[1]="/a"; ARGC=2} 1' → unknown
awk '@load "x"' → unknown
awk '{a = b / 2; system("x"); c = d / 2}' → unknown
awk '{a++ / 2; system("x"); c = d / 2}' → unknown
awk '{if (a) /"/; system("x"); /"/}' → unknown
awk -f a.awk -e 'BEGIN{}' → run project, read project, unknown
awk 1 /inet/tcp/0/example.com/80 → unknown
awk 1 ~/a → read home
jq '.a.env | {env: .b, c: "load env"}' → harmless
jq -r '.[] | "\(.name) \(.env)"' → harmless
jq --arg v "$V" '.a = $v' a → read project
jq --rawfile k ~/a -n '$k' → read home
jq -n '"\(env.A)"' → read unknown
jq -n '$ENV.API_TOKEN' → read unknown, read secrets
jq 'import "a" as $a; $a' → read unknown
jq -nf /tmp/a.jq → run temp
jq -n '$ARGS' --args /a ~/b → harmless
yq e .spec.env a.yml → read project
yq envsubst → read project, read unknown
jq '{name, environment}' → harmless
cat - → harmless
diff <(ls) - → read project
grep -e ~/notes/* → read home
unzip -d -l a.zip → read project, write project, write unknown
yq ~/a.yml → read home
yq .env → read project, read secrets
yq '.a = strenv(A)' → read unknown
yq 'eval(.a)' a.yml → read project, unknown
yq -s .a a.yml → read project, unknown
grep -r -e x /tmp → read temp, read project
grep ~/notes/* → read home
grep -f /tmp/patterns ~/a → read temp, read home
uniq /etc/h* → read system, write system
xxd -pc ~/a b → read home, write project, unknown
cp a /dev/null → read project
cp -r /tmp/site . → read temp, write project
cp -r /tmp/site/ . → read temp, write project, write unknown
cp -rT /tmp/site . → read temp, write project, write unknown
cp /tmp/tasks.json .vscode → read temp, write project, write controls
cp -s ~/a b → read home, write home, write project
cp a /tmp → read project, write temp
cp a ~ → read project, write home
mv /tmp/a b → delete temp, write project
mv a /dev/null → delete project
mv /tmp/x/.git . → delete temp, delete controls, write project, write controls
mv .env a → read secrets, write secrets, write project
ln -s ../a b → write project, write home
ln -s /etc/hosts → write project, write system
ln -s .git/hooks h → write project, write controls
chmod 0644 a → write project
chmod u-s,g+w a → write project
chmod g=rs a → write project, admin
chmod -R 777 . → write project, write controls
dd if=/dev/zero of=a bs=1k count=1 → write project
dd if=/dev/sda → read unknown
mktemp -d /tmp/a.XXXX → write temp
mktemp -t ../etc/a.XXXX → write system
split -a1 a .envr → read project, write project, write controls
tar cfC /tmp/a.tar /etc hosts → read system, write temp
tar -cf a.tar -C /etc hosts -C/home/user notes → read system, read home, write project
tar czf - src → read project
tar xOf a.tar b → read project
tar -xf a.tar --directory=/etc → read project, write system, write unknown
tar cf box:a.tar src → read project, send unknown
tar tf a.tar -I frob → read project, unknown
zip a.zip src -x .env -r ~/a → write project, read project, read home
unzip a.zip '*' -l → read project, write project, write unknown
ps -u deploy -o pid,etime → read system
ps axo user → read system
ps auxe → read system, read unknown
ps -p 1 eww → read system, read unknown
date -j -f %s 1 +%F → read project
""".strip().splitlines()


@pytest.mark.parametrize("case", CASES)
def test_the_acts(case):
    line, acts = case.split(" → ")
    assert acts_of(line) == listed(acts)


@pytest.mark.parametrize(
    "line", ["awk '{print 1,\n2 > \"a\"}'", "awk '{print 1 \\\n> \"a\"}'", "sed ':x;a\\\nw /etc/x'"]
)
def test_a_line_break_hides_nothing(line):
    assert acts_of(line) == {"unknown"}


@pytest.mark.parametrize("line", ["sed -i p a", "sed 'w b' a", "yq -i . a", "awk '{print > $1}' a"])
def test_what_a_flag_or_program_adds_is_not_plain_work(line):
    assert {act.kind for act in all_acts(line) if not act.flag} == {"read"}


@pytest.mark.parametrize(("line", "is_tree"), [("cp a db", False), ("cp -r a db", True), ("mv a db", True)])
def test_a_source_may_replace_the_destination_or_land_in_it(line, is_tree):
    writes = {(act.target, act.is_tree) for act in all_acts(line) if "/db" in act.target}
    assert writes == {("/home/user/project/db", is_tree), ("/home/user/project/db/a", is_tree)}
