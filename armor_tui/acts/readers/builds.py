"""Build tools and interpreters, whose settings and goals can name any program to run."""

import re
from collections.abc import Iterable, Sequence

from armor_tui.acts.arguments import Arg
from armor_tui.acts.environment import may_be_passed
from armor_tui.acts.use import Use

# A value that a shell takes as one plain word, that is no flag, and that as a path stays under its folder.
_PLAIN = r"(?![-/])(?!.*(?:^|[/,:])\.\.(?:/|$))[\w./:,+-]*"
_MAKE_VARIABLES = (
    r"(?:V|VERBOSE|DEBUG|RELEASE|JOBS|COUNT|SEED|TIMEOUT|VERSION|BUILD_TYPE|TESTS?|TEST_NAME|SPEC|PKGS?|PACKAGES?|FILES?"
    rf"|FILTER|CODE_SIGN(?:ING_ALLOWED|ING_REQUIRED|_IDENTITY)|ONLY_ACTIVE_ARCH)={_PLAIN}"
)
_CMAKE_VARIABLES = (
    r"CMAKE_(?:BUILD_TYPE|(?:C|CXX)_STANDARD|EXPORT_COMPILE_COMMANDS|VERBOSE_MAKEFILE)(?::\w+)?=\w+"
    r"|CMAKE_(?:C|CXX)_COMPILER=(?:gcc|g\+\+|clang|clang\+\+)|\w+(?::BOOL)?=(?i:on|off|true|false|\d+)"
)
_JVM_PROPERTIES = (
    r"(?:skip\w*|[\w.-]+\.skip|(?:surefire\.)?failIfNo\w+|trimStackTrace|verbose)(?:=(?:true|false))?"
    r"|(?:test|it\.test|groups|excludedGroups|includes|spring\.profiles\.active|file\.encoding|style\.color)=[\w.,:#*+!-]+"
)
_MAVEN_GOALS = (
    r"clean|validate|(?:test-)?compile|test|package|integration-test|verify|install|site|deploy|generate-sources"
    r"|dependency:(?:tree|list|analyze)|help:(?:effective-pom|active-profiles)|(?:spotless|checkstyle|pmd|spotbugs):check"
    r"|spotless:apply|jacoco:report|javadoc:javadoc|surefire:test|spring-boot:run|release:(?:prepare|perform)"
)
_GRADLE_TASKS = (
    r"(?:test|check|build|assemble|compile|clean|lint|spotless|detekt|ktlint|checkstyle|jacoco|kover|generate|publish|install)"
    r"(?:[A-Z]\w*)?|\w+(?:Test|Check|Classes)|run|boot(?:Run|Jar)|(?:shadowJ|j)ar|war|classes|javadoc"
    r"|tasks|projects|help|dependencies|dependencyInsight"
)
_SBT_COMMANDS = r"(?:[\w-]+/)*(?:clean|compile|test|test(?:Only|Quick)(?: [\w.*]+)*|run|package|doc|scalafmt\w*|publish\w*)"
_MSBUILD_PROPERTIES = (
    r"(?:Configuration|Platform|TargetFramework|Version|TreatWarningsAsErrors|CollectCoverage)=[\w.-]+"
)
_GO_TOOL_FLAGS = r"""(?:all=)?(?:\s*(?:-[swNlmeS](?:=\d)?|-X[ =]['"]?[\w./-]+=[\w.:+/-]*['"]?)(?=\s|$))*\s*"""
_LINT_LEVELS = r"-[ADWF][\w:-]*|--(?:allow|deny|warn|forbid)(?:=[\w:-]+)?|--no-deps|\w[\w:-]*"
# Scripts that come with a framework, and whose commands the catalogue lists.
_FRAMEWORK_SCRIPTS = ("manage.py", "setup.py", "artisan", "rails", "rake", "bundle", "composer")


def _only(use: Use, pattern: str, args: Iterable[Arg], flag: str = "") -> None:
    """Each argument that is not of the known form is an unknown act."""
    for arg in args:
        if not re.fullmatch(pattern, arg.text):
            use.unknown(arg.text, flag or arg.text)


def _hand_to(use: Use, program: str, args: Sequence[Arg]) -> None:
    other = Use(program, list(args), use.folders, use.ground)
    other.read()
    use.add(*other.acts)


def _after_dashes(use: Use) -> list[Arg]:
    """Takes them from the operands."""
    at = len(use.operands) if use.sorted.dashes_at is None else use.sorted.dashes_at
    use.operands, after = use.operands[:at], use.operands[at:]
    return after


def interpreter(use: Use) -> None:
    if use.inner:
        return
    # JavaScript's runtimes take a URL in any letter case, with or without its slashes.
    modules = [*use.operands[:1], *use.values("--import", "--loader", "--experimental-loader")]
    _only(use, r"(?si)(?!\s*(?:data|https?|file):).*", modules)
    use.by_entry()
    if use.script and (args := use.operands[1:]):
        name = use.script.text.rpartition("/")[2].removesuffix(".phar")
        if name in _FRAMEWORK_SCRIPTS:
            _hand_to(use, name, args)
        elif not args[0].text.startswith("-"):
            use.named_like(args[0].text)


def pytest(use: Use) -> None:
    _only(use, r"no:[\w.-]+", use.values("-p"), "-p")
    _only(use, r"addopts=|log_cli(?:_level)?=\w+", use.values("-o", "--override-ini"), "-o")
    for report in use.values("--cov-report"):
        kind, _, path = report.text.partition(":")
        if path and not kind.startswith("term"):
            use.role("write", report.having(path), "--cov-report")
    use.by_entry()


def jest(use: Use) -> None:
    """A configuration can be given as JSON, and name code anywhere."""
    _only(use, r"[^{]*", use.values("-c", "--config"), "--config")
    use.by_entry()


def package_names(use: Use) -> None:
    """In place of a name, npm takes an address or a repository, and asks that host."""
    _only(use, r"(?:@[\w.-]+/)?\w[\w.-]*(?:@[\w.^~<>=* -]+)?", use.operands)
    use.by_entry()


def go(use: Use) -> None:
    for flag in ("-ldflags", "-gcflags"):
        _only(use, _GO_TOOL_FLAGS, use.values(flag), flag)
    if use.sorted.subcommands == ("run",) and use.operands:
        use.named_like(use.operands[0].text.rstrip("/").rpartition("/")[2])
    use.by_entry()


def gotestsum(use: Use) -> None:
    _hand_to(use, "go", [Arg("test"), *use.operands, *use.values("--packages")])


def clippy(use: Use) -> None:
    _only(use, _LINT_LEVELS, use.operands)
    use.by_entry()


def cargo_fmt(use: Use) -> None:
    for_rustfmt = _after_dashes(use)
    if for_rustfmt:
        _hand_to(use, "rustfmt", for_rustfmt)
    if [arg.text for arg in for_rustfmt] == ["--check"]:
        use.does("read here")
    else:
        use.by_entry()


def compiler(use: Use) -> None:
    """More flags can come from an `@FILE`, or after a `--`."""
    _only(use, r"(?s)-|[^@-].*", use.operands)
    use.by_entry()


def cmake(use: Use) -> None:
    _only(use, _CMAKE_VARIABLES, use.values("-D"), "-D")
    _only(use, r"-j\d*|\d+|-k", _after_dashes(use))
    use.by_entry()


def java(use: Use) -> None:
    for flag in ("-cp", "-classpath", "-class-path", "-p", "-module-path", "-sourcepath"):
        for paths in use.values(flag):
            for path in paths.text.split(":"):
                use.role("run", paths.having(path or "."), flag)
    # The JDK's own classes include script shells.
    _only(use, r"(?s)(?!@|(?:com\.sun|sun|jdk|javax?)\.).*", use.operands[:1])
    use.by_entry()


def maven(use: Use) -> None:
    _only(use, _JVM_PROPERTIES, use.values("-D*"), "-D")
    _only(use, _MAVEN_GOALS, use.operands)
    use.by_entry()


def gradle(use: Use) -> None:
    """Gradle takes `pub` for `publish`, so a name that looks innocent is not enough."""
    _only(use, _JVM_PROPERTIES, use.values("-D"), "-D")
    _only(use, r"\w+(?:=[\w.-]*)?", use.values("-P"), "-P")
    _only(use, rf"(?:[\w-]*:)*(?:{_GRADLE_TASKS})", use.operands)
    use.by_entry()


def sbt(use: Use) -> None:
    _only(use, _SBT_COMMANDS, use.operands or [Arg("shell")])
    use.by_entry()


def dotnet(use: Use) -> None:
    _only(use, _MSBUILD_PROPERTIES, use.values("-p:*"), "-p")
    _only(use, r"(?s)(?![@-]).*", use.operands)
    _only(use, "", _after_dashes(use))
    use.by_entry()


def make(use: Use) -> None:
    """A variable among the targets overrides the makefile's own, and so can be a command."""
    for arg in use.operands:
        name, equals, value = arg.text.partition("=")
        if not equals:
            use.task(arg)
        elif not (may_be_passed(name, arg.having(value)) and re.fullmatch(_PLAIN, value)):
            _only(use, _MAKE_VARIABLES, [arg])
            use.possible_read(arg)
    use.does("run here")


def rake(use: Use) -> None:
    """Rails adds tasks that change a database or print its credentials."""
    _only(use, r"(?s)db:(?:migrate:status|version|test:prepare)|(?!db:|credentials:|secret).*", use.operands)
    make(use)


def _recipe(use: Use, name: Arg) -> None:
    _only(use, r"[\w./:-]+", [name])
    use.task(name)
    if "/" in name.text:
        use.role("run", name)


def just(use: Use) -> None:
    """A later word is another recipe, or an argument that is pasted into a shell line."""
    if not use.operands or use.has("-l", "--list", "--summary", "--dump", "-s", "--show", "--groups"):
        use.by_entry()
        return
    _recipe(use, use.operands[0])
    _only(use, r"(?!\w+=)[\w./:@=+, -]*", use.operands[1:])
    for arg in use.operands[1:]:
        use.possible_read(arg)
        if re.fullmatch(r"\w[\w:-]*", arg.text):
            use.named_like(arg.text)


def mise_run(use: Use) -> None:
    """`:::` starts another task."""
    for before, arg in zip([Arg(":::"), *use.operands], use.operands, strict=False):
        if before.text == ":::":
            _recipe(use, arg)
        else:
            use.possible_read(arg)
    use.does("run here")


def mise_exec(use: Use) -> None:
    """The words before `--` are tools to install, not the command."""
    texts = [arg.text for arg in use.operands]
    if use.sorted.dashes_at != 0:
        use.does("install")
        use.operands = use.operands[texts.index("--") + 1 :] if "--" in texts else []
    use.by_entry()


def bazel_run(use: Use) -> None:
    """A target that starts with `@` lies in another repository."""
    _only(use, r"[^@]*", use.operands[:1])
    use.by_entry()
