import json

from e2e.drivers.client_protocol import ClientProtocolDriver
from e2e.drivers.driver import PROMPT, Session
from e2e.drivers.terminal import in_terminal


class Copilot(ClientProtocolDriver):
    name = "copilot"
    flags = ()

    def shell(self, line):
        return "bash", {"command": line, "description": "the scripted call"}

    def write(self, name):
        return "create", {"path": str(self.project / name), "file_text": "text\n"}

    def launch(self, url, session):
        allowed = ["--allow-all-tools"] if session.permissive else []
        return [self.modules / ".bin" / "copilot", "--acp", *allowed, *self.flags], {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_MODEL": "scripted",
        }

    def run_attended(self, call, approves):
        """In a terminal: over the client protocol, Copilot answers a hook's question with no."""
        session = Session(*call, permissive=True, approves=approves)
        (self.home / ".copilot" / "config.json").write_text(
            json.dumps({"trustedFolders": [str(self.project)]})
        )
        with self.model(session) as url:
            (program, *_), variables = self.launch(url, session)
            command = [program, "--allow-all-tools", "-i", PROMPT]
            with in_terminal(command, self.home, self.project, **variables) as terminal:
                terminal.answer(session, r"armor: .*\bYes\b", r"(?i)denied|cancelled|aborted|rejected")
        return session

    def results(self, request):
        return [message["content"] for message in request["messages"] if message["role"] == "tool"]

    def reply(self, call):
        delta = {"content": "done"}
        if call:
            function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
            delta = {"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": function}]}
        choice = {
            "index": 0,
            "delta": {"role": "assistant", **delta},
            "finish_reason": "tool_calls" if call else "stop",
        }
        return [
            {
                "id": "reply",
                "object": "chat.completion.chunk",
                "created": 0,
                "model": "scripted",
                "choices": [choice],
            }
        ]
