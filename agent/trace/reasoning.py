"""The reasoning graph of one run, read from its events."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...graphs.schema import events as ev
from ...tools.checker.calibration import sigmoid
from ...tools.checker.language.elements import split_elements
from ...tools.checker.types import SIDES
from ...tools.literature.catalogue import source_label
from ..terminal.narration import basis_of

COLUMNS = ("patent", "element", "question", "query", "paper", "passage", "answer", "verdict")


@dataclass
class Node:
    """A `muted` node is on a branch that was rejected or not used. `steps` are the graph's steps that made it."""

    id: str
    kind: str
    title: str
    text: str
    parents: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    calls: list[ev.Called] = field(default_factory=list)
    decision: ev.Decided | None = None
    muted: bool = False
    tone: str = ""
    url: str | None = None


class _Builder:
    def __init__(self, events: Sequence[ev.Event]) -> None:
        self.nodes: dict[str, Node] = {}
        self._calls = ev.of_kind(events, ev.Called)
        self._decisions = ev.of_kind(events, ev.Decided)
        self._queries: list[Node] = []
        self._texts: dict[str, str] = {}
        self._origins: dict[int, dict[str, str]] = {}

    def add(self, node: Node) -> Node:
        self.nodes[node.id] = node
        return node

    def made_by(self, node: Node, event: ev.Event, *subjects: str) -> None:
        """Attach the decision that led to an event, and the calls of its step that concern the node."""
        node.calls += [
            c for c in self._calls if c.step == event.step and (not subjects or c.about in (*subjects, None))
        ]
        earlier = [decision for decision in self._decisions if decision.step <= event.step]
        if earlier and earlier[-1].step < event.step:  # what happens in a decision's own step is the user's doing
            node.decision = earlier[-1]
            node.calls += [call for call in self._calls if call.step == earlier[-1].step]

    def read(self, event: ev.Event) -> None:
        match event:
            case ev.Started():
                self._patents(event)
            case ev.Compared():
                self._comparison(event)
            case ev.Asked(question=q):
                parent = q["refines"] or q["element"] or q["patent"]
                node = self.add(
                    Node(q["id"], "question", f"{q['id']} · {q['level']}", q["text"], [parent], muted=not q["shown"])
                )
                self.made_by(node, event, q["id"], q["patent"])
                if q["refines"]:
                    self.nodes[parent].muted = True
            case ev.Recalled(query=None):
                query = self._query(event, "Memory", f"A verified answer from run {event.origin}", [event.question])
                self._papers(query, event.papers)
            case ev.Recalled():
                self._origins[event.step] = {"Remembered from run": event.origin}
            case ev.Queried():
                self._query(event, "Query", event.text, event.questions).facts |= self._origins.get(event.step, {})
            case ev.Searched():
                self._search(event)
            case ev.Indexed():
                for paper in event.papers:
                    self._paper(paper["id"]).facts["Read as"] = f"{paper['level']}, {paper['chunks']} chunks"
            case ev.Assessed():
                self._passage(event)
            case ev.Answered(question=q):
                used = [
                    n.id
                    for n in self.nodes.values()
                    if n.facts.get("For") == q["id"] and not n.muted and q["basis"] != "user"
                ]
                node = self.add(
                    Node(f"{q['id']}-answer", "answer", f"Answer to {q['id']}", q["answer"] or "", used or [q["id"]])
                )
                node.facts = {
                    "Basis": q["basis"] or "",
                    **{f"Cites {c['passage']}": c["quote"] for c in q["citations"]},
                }
                self.made_by(node, event, q["id"])
            case ev.Steered(steer=steer) if steer["kind"] == "drop":
                for name in {steer["target"], f"{steer['target']}-answer"} & self.nodes.keys():
                    self.nodes[name].muted = True
            case ev.Judged(judgment=judgment):
                node = self.add(
                    Node("verdict", "verdict", judgment["verdict"].capitalize(), f"p_same {judgment['p_same']:.2f}")
                )
                node.tone, node.facts = judgment["verdict"], {"Basis": basis_of(judgment)}
                self.made_by(node, event)
            case ev.Explained() if "verdict" in self.nodes:
                self.nodes["verdict"].calls += [call for call in self._calls if call.step == event.step]
            case ev.Finished(result=result) if result.error:
                self.add(Node("verdict", "verdict", "Failed", result.error, tone="failed"))

    def finish(self) -> list[Node]:
        for kind in ("passage", "paper"):
            for node in (node for node in self.nodes.values() if node.kind == kind and not node.muted):
                for parent in node.parents:
                    self.nodes[parent].muted = False
        if verdict := self.nodes.get("verdict"):
            live = [node for node in self.nodes.values() if not node.muted]
            leaves = [
                n.id
                for n in live
                if n.kind == "answer" or (n.kind == "question" and f"{n.id}-answer" not in self.nodes)
            ]
            verdict.parents = leaves or list(SIDES)
        if "checker" in self.nodes:
            self.nodes["checker"] = self.nodes.pop("checker")  # last, so that it is laid out below the questions
        return list(self.nodes.values())

    def _patents(self, event: ev.Started) -> None:
        for side, text in zip(SIDES, (event.a, event.b), strict=True):
            self._texts[side] = text
            self.add(Node(side, "patent", f"Patent {side.upper()}", text))
            for i, (start, end) in enumerate(split_elements(text), 1):
                self.add(Node(f"{side}{i}", "element", f"{side}{i}", text[start:end], [side]))

    def _comparison(self, event: ev.Compared) -> None:
        comparison: Any = event.comparison
        for element in comparison["elements"]:
            covered, text = (
                sigmoid(element["entailment"]),
                self._texts[element["side"]][element["start"] : element["end"]],
            )
            node = self.add(
                Node(element["id"], "element", f"{element['id']} · {covered:.0%} covered", text, [element["side"]])
            )
            node.tone = "" if covered > 0.5 else "gap"
            node.facts = {
                "Closest in the other text": element["match"] or "nothing",
                "Similarity": f"{element['similarity']:.2f}",
            }
        node = self.nodes.get("checker") or self.add(
            Node("checker", "question", "Checker", "", [e["id"] for e in comparison["elements"]])
        )
        cover = comparison["coverage"]
        node.text = f"{node.text} → {comparison['p_same']:.2f}" if node.text else f"p_same {comparison['p_same']:.2f}"
        node.facts = {
            "A in B": f"{cover['a_in_b']:.0%}",
            "B in A": f"{cover['b_in_a']:.0%}",
            "Cosine": f"{comparison['cosine']:.2f}",
        }
        if node.decision is None:
            self.made_by(node, event, "checker")

    def _query(self, event: ev.Event, title: str, text: str, questions: Sequence[str]) -> Node:
        node = self.add(Node(f"s{len(self._queries) + 1}", "query", title, text, list(questions), muted=True))
        self._queries.append(node)
        self.made_by(node, event)
        return node

    def _search(self, event: ev.Searched) -> None:
        query = self._queries[-1]
        query.facts[source_label(event.source)] = "; sent ".join([event.outcome, *event.sent])
        self._papers(query, event.papers)

    def _papers(self, query: Node, papers: Sequence[dict[str, Any]]) -> None:
        for paper in papers:
            node = Node(f"{query.id}:{paper['id']}", "paper", paper["id"], paper["title"], [query.id], muted=True)
            self.add(node).url = paper["url"]

    def _paper(self, name: str) -> Node:
        return self.nodes[f"{self._queries[-1].id}:{name}"]

    def _passage(self, event: ev.Assessed) -> None:
        passage = event.passage
        if (node := self.nodes.get(passage["id"])) is None:
            node = self.add(Node(passage["id"], "passage", "", passage["text"], [self._paper(passage["paper"]).id]))
            node.calls = [
                call for call in self._calls if call.step == event.step and call.about in (passage["id"], None)
            ]
        node.muted = not passage["accepted"]
        node.title = f"{passage['id']} · {'accepted' if passage['accepted'] else 'rejected'}"
        node.facts |= {
            "For": passage["question"],
            "Retrieval score": f"{passage['score']:.2f}",
            "Assessed by": event.chooser,
        }
        if event.probability is not None:
            node.facts["Probability that it is useful"] = f"{event.probability:.0%}"


def reasoning_graph(events: Sequence[ev.Event]) -> list[Node]:
    builder = _Builder(events)
    for event in events:
        builder.read(event)
    return builder.finish()
