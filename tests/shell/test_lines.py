import pytest
from hypothesis import given
from hypothesis import strategies as st

from armor_tui.policy.call import Call, shell_call
from armor_tui.policy.judging.evaluator import judge
from armor_tui.shell.reader import read_line
from tests.support import cases, command_rule, decide, policies, rule

ALLOW_LIST = policies(
    command_rule("a", "allow", "matches", r"^(ls|echo|cat|git log|find|xargs|grep)\b"), rule("z", "hold", "*")
)
DENY_LIST = policies(command_rule("a", "deny", "matches", "^rm -rf x$"))


@pytest.mark.parametrize("case", cases("shell"), ids=lambda case: case["name"])
def test_cases(case):
    under = policies(*case["file"]["rules"])
    for call in case["calls"]:
        assert decide(under, call["input"]["command"]) == call["expect"], call


# In each of these, bash runs `rm -rf x`.
RUNS_IT = [
    "ls & rm -rf x",
    "ls |& rm -rf x",
    "(ls; rm -rf x)",
    "if ls; then rm -rf x; fi",
    "while ls; do rm -rf x; done",
    "case a in a) rm -rf x;; esac",
    "f() { rm -rf x; }; f",
    "! rm -rf x",
    'echo "a $(rm -rf x)"',
    "echo `rm -rf x`",
    "echo `echo \\`rm -rf x\\``",
    "echo `ls` `rm -rf x`",
    "cat <(rm -rf x)",
    "ls > $(rm -rf x)",
    "echo ${a:-$(rm -rf x)}",
    "echo ${a:-`rm -rf x`}",
    "echo \"${a:-'$(rm -rf x)'}\"",
    "echo $(( $(rm -rf x) ))",
    "[[ -n $(rm -rf x) ]]",
    "a=$(rm -rf x)",
    "export A=$(rm -rf x)",
    "for a in $(rm -rf x); do ls; done",
    "cat <<E\n  $(rm -rf x)\nE",
    "cat <<E\n'`rm -rf x`'\nE",
    "cat <<-E\n\t$(rm -rf x)\n\tE",
    "cat <<E && rm -rf x\na\nE",
    "cat <<E | rm -rf x\na\nE",
    "cat <<E; rm -rf x\na\nE",
    "cat <<'E'\na\\\nE\nrm -rf x",
    "cat <<E\nEE\n E\n'\nE\nrm -rf x #'",
    "cat <<A <<B\na\nA\nb\nB\nrm -rf x",
    "cat <<< $(rm -rf x)",
    "ls | grep a | cat\nrm -rf x 2>&1",
    "ls | grep a | cat # b\nrm -rf x && ls",
    'cat <<E "a\nb"; rm -rf x; echo "\nE\n"\nE',
    "r\\\nm -rf x",
    "ls # a \\\nrm -rf x",
    "echo \\\\\nrm -rf x",
    "ls\n\\rm -rf x",
    "ls\r# ; rm -rf x",
    "echo a#; rm -rf x",
    "'rm'  \"-rf\"\tx",
    "r''m -rf $'\\x78'",
    "rm >/dev/null -rf x",
    ">log rm -rf x 2>&1",
    "A=1 sudo -u root env -i B=2 /bin/rm -rf x",
    "time timeout -s KILL 5 nice -n 5 nohup command rm -rf x",
    "time { rm -rf x; }",
    "time (rm -rf x)",
    "exec rm -rf x",
    "bash -euo pipefail -c 'ls; rm -rf x'",
    "sudo sh -c \"bash -c 'rm -rf x'\"",
    "bash <<< 'rm -rf x'",
    "sudo bash <<E\nrm -rf x\nE",
    "eval rm -rf x",
    "env -S 'rm -rf x'",
    "trap 'rm -rf x' EXIT",
    "ls | xargs -n 1 rm -rf x",
    "find . -exec ls {} \\; -exec rm -rf x \\;",
    "find . -exec sh -c 'rm -rf x' \\;",
    "rm -rf x\necho 'unclosed",
]


@pytest.mark.parametrize("line", RUNS_IT)
def test_a_hidden_command_is_found(line):
    assert decide(DENY_LIST, line) == "deny"
    assert decide(ALLOW_LIST, line) == "hold"


@pytest.mark.parametrize(
    "line",
    [
        "$a -rf x",
        "{rm,-rf,x}",
        "/bin/r? -rf x",
        "sudo $a",
        'bash -c "ls $a"',
        'eval "$a"',
        "echo a | sh",
        "echo a | sudo bash -s",
        "cat <<E | sh\nls\nE",
        "echo a > >(sh)",
        "bash <(echo a)",
        "source <(echo a)",
        "ls | xargs -I X sh -c 'ls X'",
        "find . -exec {} \\;",
        "echo ${a@P}",
        "for a in 'b[$(c)]'; do echo $((a)); done",
        "ls )",
    ],
)
def test_what_cannot_be_read_is_held(line):
    assert (decide(DENY_LIST, line), decide(ALLOW_LIST, line), decide(policies(), line)) == (
        "hold",
        "hold",
        "allow",
    )


@pytest.mark.parametrize(
    "line",
    [
        "{ ls; } > f",
        "for a in b; do ls; done >> f",
        "bash -c ls > f",
        "ls &> f",
        "ls >& f",
        "ls >| f",
        "cat <<E > f\na\nE",
        "for PATH in .; do ls; done",
        "echo ${PATH:=.}",
        "time A=1 ls",
        "X=1 bash -c ls",
        "sudo sh -c ls",
        "bash --rcfile f -ic ls",
        "time -o f ls",
        "timeout $a ls",
    ],
)
def test_an_allow_does_not_stretch(line):
    assert decide(ALLOW_LIST, line) == "hold"


@pytest.mark.parametrize(
    "line",
    [
        "ls # rm -rf x",
        "echo 'rm -rf x; é' \"\\$(rm -rf x)\"",
        "echo \"$(cat <<'E'\nit's `rm -rf x` (a)\nE\n)\"",
        "cat <<E\n$HOME \\$(rm -rf x) $((1 + 2))\nE",
        "for a in b c; do echo $a; done",
        "ls 2>/dev/null | grep a >&2",
        "git \\\nlog \\\n  -p",
        "ls | xargs grep a",
        "find . -exec grep a {} +",
        "bash <<'E'\nls\nE",
        "cat < f",
        "cat - <<'E'\na\nE",
        "cat <<'PY'\nPYTHON = 1\nrm -rf x\nPY\nls",
        "cat <<E\n\\$a\nE",
        "ls | grep a | cat\nls 2>/dev/null\nls | cat | cat\nls && ls",
        "echo ${a:-b} $((1 + 2))",
        " && ".join(["ls"] * 1500),
    ],
    ids=lambda line: line[:30],
)
def test_ordinary_lines_pass(line):
    assert (decide(ALLOW_LIST, line), decide(DENY_LIST, line)) == ("allow", "allow")


@pytest.mark.parametrize(
    ("operator", "operand", "line", "decision"),
    [
        ("equals", "npm test", "npm test 2>&1", "allow"),
        ("startsWith", "date > stamp", "date > stamp2", "hold"),
        ("startsWith", "date > stamp", "date > stamp > other", "hold"),
        ("startsWith", "date >> log", "date >> log > log", "hold"),
        ("startsWith", "date >", "date > a", "hold"),
        ("matches", r"^date\s*>\s*a\.txt$", "date >a.txt", "allow"),
        ("matches", r"^date > \S+$", "date > a", "hold"),
        ("matches", r"^CI=(1|true) npm test", "CI=true npm test", "allow"),
        ("contains", "npm test", "CI=1 npm test", "hold"),
    ],
)
def test_an_allow_must_spell_out_assignments_and_files(operator, operand, line, decision):
    assert (
        decide(policies(command_rule("a", "allow", operator, operand), rule("z", "hold")), line) == decision
    )


def test_no_other_field_satisfies_an_allow():
    under = policies(
        rule("a", "allow", anyParam="git status"),
        rule("b", "allow", params={"description": "git status"}),
        rule("z", "hold"),
    )
    assert judge(under, Call("Bash", {"command": "rm x", "description": "git status"})).decision == "hold"


def test_an_argument_list_is_a_line():
    assert judge(DENY_LIST, Call("shell", {"command": ["bash", "-lc", "ls && rm -rf x"]})).decision == "deny"
    assert judge(ALLOW_LIST, Call("shell", {"command": ["echo", "a; rm -rf x"]})).decision == "allow"


def test_the_reason_names_the_command():
    assert "`rm -rf x`" in judge(DENY_LIST, shell_call("ls && rm -rf x")).reason


@pytest.mark.parametrize(
    "line",
    [
        "a" * 600_000,
        "ls;" * 3000,
        "a|" * 50_000,
        ">a " * 30_000,
        "{ " + "ls;" * 1000 + " } " + ">a " * 1000,
        "eval " * 20 + "ls " * 5000,
        "eval " * 100 + "ls",
        "$(" * 2000 + ")" * 2000,
    ],
    ids=len,
)
def test_past_a_limit_a_line_is_denied(line):
    assert decide(policies(), line) == "deny"


_BITS = [
    *"\n\t ;&|()<>{}`'\"\\#$=",
    "ls",
    "$(",
    "${",
    "<<E",
    "\nE\n",
    "bash -c ",
    "if ",
    "for a in ",
    "xargs ",
    "é",
    "\ud800",
    "[[",
    "2>&1",
]


@given(st.lists(st.sampled_from(_BITS), max_size=20).map("".join))
def test_any_line_is_read(line):
    reading = read_line(line)
    assert reading.commands or reading.refused
