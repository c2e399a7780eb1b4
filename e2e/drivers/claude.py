import json

from e2e.drivers.driver import PROMPT, Driver


class Claude(Driver):
    name = "claude"

    def shell(self, line):
        return "Bash", {"command": line}

    def write(self, name):
        return "Write", {"file_path": str(self.project / name), "content": "text\n"}

    def launch(self, url, session):
        (program,) = self.modules.glob("@anthropic-ai/claude-code-linux-*/claude")
        flags = "-p --verbose --input-format stream-json --output-format stream-json --permission-prompt-tool stdio"
        allowed = ["--allowedTools", "Bash,Write"] if session.permissive else []
        return [program, *flags.split(), *allowed], {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": str(self.home.parent / "tmp"),
        }

    def converse(self, channel, session):
        channel.send(type="user", message={"role": "user", "content": PROMPT})
        for message in channel:
            if message["type"] == "result":
                return
            if message["type"] == "control_request":
                answer = {"behavior": "deny", "message": "the person said no"}
                if session.ask(message["request"]):
                    answer = {"behavior": "allow", "updatedInput": message["request"]["input"]}
                response = {"subtype": "success", "request_id": message["request_id"], "response": answer}
                channel.send(type="control_response", response=response)

    def results(self, request):
        contents = [message["content"] for message in request["messages"]]
        blocks = [block for content in contents if isinstance(content, list) for block in content]
        return [block["content"] for block in blocks if block["type"] == "tool_result"]

    def reply(self, call):
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
        if call:
            block = {"type": "tool_use", "id": "toolu_1", "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": "msg_call" if call else "msg_done", "role": "assistant", "model": "scripted"}
        return [
            {
                "type": "message_start",
                "message": {**message, "type": "message", "content": [], "usage": usage},
            },
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {
                "type": "message_delta",
                "delta": {"stop_reason": "tool_use" if call else "end_turn"},
                "usage": usage,
            },
            {"type": "message_stop"},
        ]
