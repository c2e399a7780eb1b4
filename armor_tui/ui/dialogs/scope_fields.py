"""One line of a form that says in which project a rule holds, and for how long."""

from textual.containers import Horizontal
from textual.suggester import SuggestFromList

from armor_tui.base.errors import ArmorError
from armor_tui.policy.language.act_clauses import in_this_project
from armor_tui.policy.language.scope_clauses import seconds_in
from armor_tui.policy.rules.conditions import HasAct
from armor_tui.policy.rules.rule import Effect
from armor_tui.storage.machine import this_moment
from armor_tui.ui.dialogs.form import Incomplete, between
from armor_tui.ui.widgets.bars import label
from armor_tui.ui.widgets.inputs import LineInput

_HERE = "this project"


class ScopeFields(Horizontal):
    def __init__(self, act: HasAct) -> None:
        self._given, self._moment = act, this_moment()
        names = (_HERE if text == self._moment.project else text for text in act.projects)
        self.projects = LineInput(", ".join(names), "every project", suggester=SuggestFromList([_HERE]))
        self.time = LineInput(self._moment.time_left(act.until) if act.until else "", "ever")
        self._as_given = self.projects.text, self.time.text
        self._for = between("for")
        super().__init__(label("In"), self.projects, self._for, self.time, classes="field")

    def fit_to(self, effect: Effect) -> None:
        """Only an allow can expire."""
        self._for.display = self.time.display = effect is Effect.ALLOW

    def applied_to(self, act: HasAct) -> HasAct:
        act = act._replace(until=self._until() if self.time.display else "")
        if self.projects.text == self._as_given[0]:
            return act._replace(projects=self._given.projects)
        typed = [text.strip() for text in self.projects.text.split(",") if text.strip()]
        act = act._replace(projects=tuple(map(self._project, typed)))
        return in_this_project(act) if any(_is_here(text) for text in typed) else act

    def _project(self, text: str) -> str:
        if _is_here(text):
            if not self._moment.project:
                raise ArmorError(
                    "In: the editor was not opened in a project. Name its folder, such as ~/app."
                )
            return self._moment.project
        if not text.startswith(("/", "~/")):
            raise Incomplete(f'In: type "{_HERE}", or a folder from / or ~/.')
        return text

    def _until(self) -> str:
        if self.time.text == self._as_given[1]:
            return self._given.until
        if not self.time.text.strip():
            return ""
        if seconds := seconds_in(self.time.text.removesuffix(" left")):
            return this_moment().after(seconds)
        raise Incomplete("For how long? Such as 30 minutes, 1 hour or 2 days.")

    def advice(self) -> str | None:
        if self.projects.has_focus:
            return "this project (t is enough), or folders such as ~/downloads/*"
        return "30 minutes, 1 hour, 2 days" if self.time.has_focus else None


def _is_here(text: str) -> bool:
    return _HERE.startswith(text.lower()) or text.lower() == "here"
