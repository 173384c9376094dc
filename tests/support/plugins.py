"""A strategy and a source, as a user would write them outside the package."""

from tellapart.agent import Paper, Script, Strategy

ask_once = Strategy(Script("compare", "question", "search", "answer"))


class Glossary:
    def search(self, query):
        query.sent.append(query.text)
        return [Paper("glossary:1", "Florbic gate", "A florbic gate is a one-way check valve.")]

    def full_text(self, paper):
        return None
