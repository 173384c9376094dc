"""Ollama's OpenAI route, with a model that cannot stop thinking."""

from dataclasses import replace

from .base import Host, Refusal, chat_answer

_OPENING_WORD = [{"token": token, "logprob": logprob} for token, logprob in {"Okay": 0, "yes": -19, "no": -22}.items()]


class Ollama(Host):
    """It ignores fields that it does not know, and silently cuts a prompt that is longer than `window`."""

    provider = "ollama"
    model = "qwen3:4b"
    window = 4096
    has_tools = True

    def accept(self, seen):
        body = seen.body
        if "tools" in body and not self.has_tools:
            raise Refusal(f"registry/library/{self.model} does not support tools")
        turn = self.chat_turn(body, body.get("max_tokens"), thinks=True)
        if turn.prompt_tokens > self.window:
            turn.prompt_tokens = self.window // 2 + 2
        logprobs = {"content": [_OPENING_WORD[0] | {"top_logprobs": _OPENING_WORD}]} if body.get("logprobs") else None
        if body.get("reasoning_effort") != "none":
            return chat_answer(body, turn, logprobs=logprobs, reasoning=turn.thinking)
        # Told that there will be no thinking, Ollama looks for none. The opening tag was in the prompt.
        text = f"{turn.thinking}\n</think>\n\n{turn.text}" if turn.text else turn.thinking
        return chat_answer(body, replace(turn, thinking="", text=text), logprobs=logprobs)
