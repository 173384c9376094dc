"""The reasoning graph of one run, read from its events."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...graphs.schema import events as ev
from ...graphs.schema.records import Passage
from ...tools.checker.calibration import sigmoid
from ...tools.checker.language.elements import split_elements
from ...tools.checker.types import SIDES, Element, Point, Side
from ...tools.literature.catalogue import source_label
from ..terminal import wording

COLUMNS = ("patent", "element", "point", "question", "query", "paper", "passage", "answer", "verdict")
CHECKER = "checker"
VERDICT = "verdict"


@dataclass
class Node:
    """A `muted` node is on a branch that was rejected or not used. `calls` are the model's, that made it."""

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


def reasoning_graph(events: Sequence[ev.Event]) -> list[Node]:
    builder = _Builder(events)
    for event in events:
        builder.read(event)
    return builder.finish()


class _Builder:
    def __init__(self, events: Sequence[ev.Event]) -> None:
        self._nodes: dict[str, Node] = {}
        self._calls = ev.of_kind(events, ev.Called)
        self._decisions = ev.of_kind(events, ev.Decided)
        self._texts: dict[Side, str] = {}
        self._queries: list[Node] = []
        self._papers: dict[str, Node] = {}  # the latest listing of each
        self._remembered_from: dict[int, str] = {}  # the run that a step's query came from

    def read(self, event: ev.Event) -> None:
        match event:
            case ev.Started():
                self._patents(event)
            case ev.Compared():
                self._comparison(event)
            case ev.Asked():
                self._question(event)
            case ev.Recalled(query=None):
                self._query(event, "Memory", f"A verified answer from run {event.origin}", [event.question])
                self._list_papers(event.papers)
            case ev.Recalled():
                self._remembered_from[event.step] = event.origin
            case ev.Queried():
                self._query(event, "Query", event.text, event.questions)
            case ev.Searched() if self._queries:
                self._queries[-1].facts[source_label(event.source)] = "; sent ".join([event.outcome, *event.sent])
                self._list_papers(event.papers)
            case ev.Indexed():
                for entry in event.papers:
                    if paper := self._papers.get(entry["id"]):
                        paper.facts["Read as"] = f"{entry['level']}, {entry['chunks']} chunks"
            case ev.Retrieved():
                for passage in event.offered:
                    self._passage(passage)
            case ev.Assessed():
                self._assessment(event)
            case ev.Answered():
                self._answer(event)
            case ev.Settled():
                self._settlement(event)
            case ev.Steered(steer=steer) if steer["kind"] == "drop":
                for name in {steer["target"], _answer_id(steer["target"])} & self._nodes.keys():
                    self._nodes[name].muted = True
            case ev.Judged():
                self._verdict(event)
            case ev.Explained() if VERDICT in self._nodes:
                self._nodes[VERDICT].calls += self._calls_of(event.step)
            case ev.Finished(result=result) if result.error:
                self._add(Node(VERDICT, "verdict", "Failed", result.error, tone="failed"))
            case ev.Finished(result=result):
                for point in result.points:
                    self._point(point)

    def finish(self) -> list[Node]:
        for node in self._nodes.values():
            node.parents = [name for name in node.parents if name in self._nodes]
        for kind in ("passage", "paper"):  # what led to something that was used was used too
            for node in self._in_use(kind):
                for parent in node.parents:
                    self._nodes[parent].muted = False
        if verdict := self._nodes.get(VERDICT):
            unanswered = [node for node in self._in_use("question") if _answer_id(node.id) not in self._nodes]
            verdict.parents = [node.id for node in (*self._in_use("answer"), *unanswered)] or list(SIDES)
        if CHECKER in self._nodes:
            self._nodes[CHECKER] = self._nodes.pop(CHECKER)  # last, so that it is laid out below the questions
        return list(self._nodes.values())

    def _add(self, node: Node) -> Node:
        self._nodes[node.id] = node
        return node

    def _in_use(self, kind: str) -> list[Node]:
        return [node for node in self._nodes.values() if node.kind == kind and not node.muted]

    def _calls_of(self, step: int, *subjects: str) -> list[ev.Called]:
        calls = [call for call in self._calls if call.step == step]
        return [call for call in calls if call.about in (*subjects, None)] if subjects else calls

    def _made_by(self, node: Node, event: ev.Event, *subjects: str) -> None:
        """Attach the decision that led to an event, and the calls of its step that concern the node."""
        earlier = [decision for decision in self._decisions if decision.step <= event.step]
        if earlier and earlier[-1].step == event.step:  # what happens in a decision's own step is the user's doing
            return
        node.calls += self._calls_of(event.step, *subjects)
        if earlier:
            node.decision = earlier[-1]
            node.calls += self._calls_of(earlier[-1].step)

    def _patents(self, event: ev.Started) -> None:
        self._texts = {"a": event.a, "b": event.b}
        for side, text in self._texts.items():
            self._add(Node(side, "patent", f"Patent {side.upper()}", text))
            for number, (start, end) in enumerate(split_elements(text), 1):
                self._add(Node(f"{side}{number}", "element", f"{side}{number}", text[start:end], [side]))

    def _comparison(self, event: ev.Compared) -> None:
        comparison = event.comparison
        for element in comparison["elements"]:
            self._element(element)
        for point in comparison.get("points", []):
            self._point(point)
        checker = self._nodes.get(CHECKER)
        if checker:
            checker.text += f" → {comparison['p_same']:.2f}"
        else:
            read = [one["id"] for one in comparison.get("points") or comparison["elements"]]
            checker = self._add(Node(CHECKER, "question", "Checker", f"p_same {comparison['p_same']:.2f}", read))
            self._made_by(checker, event, CHECKER)
        checker.facts = {
            "A in B": f"{comparison['coverage']['a_in_b']:.0%}",
            "B in A": f"{comparison['coverage']['b_in_a']:.0%}",
            "Cosine": f"{comparison['cosine']:.2f}",
        }

    def _element(self, element: Element) -> None:
        covered = sigmoid(element["entailment"])
        text = self._texts[element["side"]][element["start"] : element["end"]]
        node = self._add(Node(element["id"], "element", f"{element['id']} · {covered:.0%} covered", text))
        node.parents = [element["side"]]
        node.tone = "" if covered > 0.5 else "gap"
        node.facts = {
            "Closest in the other text": element["match"] or "nothing",
            "Similarity": f"{element['similarity']:.2f}",
        }

    def _point(self, point: Point) -> None:
        title = f"{point['id']} · {wording.finding_of(point)}"
        node = self._add(Node(point["id"], "point", title, wording.contrast(point), tone=f"found-{point['finding']}"))
        node.parents = [name for name in (point["a_element"], point["b_element"]) if name] or list(SIDES)
        node.facts = {"Finding": f"{wording.finding_of(point)}, {wording.settler_of(point)}", "Note": point["note"]}

    def _question(self, event: ev.Asked) -> None:
        question = event.question
        subjects = (question["refines"], question.get("point"), question["element"])
        parent = next((name for name in subjects if name and name in self._nodes), question["patent"])
        title = f"{question['id']} · {question['level']}"
        node = self._add(Node(question["id"], "question", title, question["text"], [parent]))
        node.muted = not question["shown"]
        self._made_by(node, event, question["id"], question["patent"], parent)
        if question["refines"]:
            self._nodes[parent].muted = True

    def _query(self, event: ev.Event, title: str, text: str, questions: Sequence[str]) -> None:
        node = self._add(Node(f"s{len(self._queries) + 1}", "query", title, text, list(questions), muted=True))
        if event.step in self._remembered_from:
            node.facts["Remembered from run"] = self._remembered_from[event.step]
        self._queries.append(node)
        self._made_by(node, event)

    def _list_papers(self, papers: Sequence[ev.Listed]) -> None:
        query = self._queries[-1]
        for paper in papers:
            node = Node(f"{query.id}:{paper['id']}", "paper", paper["id"], paper["title"], [query.id], muted=True)
            node.url = paper["url"]
            self._papers[paper["id"]] = self._add(node)

    def _passage(self, passage: Passage) -> Node:
        """A passage of a patent's own description comes from no paper."""
        if passage["id"] not in self._nodes:
            origins = [self._papers[passage["paper"]]] if passage["paper"] in self._papers else self._queries[-1:]
            parents = [origin.id for origin in origins]
            self._add(
                Node(passage["id"], "passage", f"{passage['id']} · offered", passage["text"], parents, muted=True)
            )
        node = self._nodes[passage["id"]]
        node.facts |= {
            "For": passage["question"],
            "From": passage["title"],
            "Retrieval score": f"{passage['score']:.2f}",
        }
        return node

    def _assessment(self, event: ev.Assessed) -> None:
        node = self._passage(event.passage)
        node.muted = not event.passage["accepted"]
        node.title = f"{node.id} · {'rejected' if node.muted else 'accepted'}"
        node.calls = node.calls or self._calls_of(event.step, node.id)
        node.facts["Assessed by"] = wording.CHOOSERS[event.chooser]
        if event.probability is not None:
            node.facts["Probability that it is useful"] = f"{event.probability:.0%}"

    def _answer(self, event: ev.Answered) -> None:
        question = event.question
        name = question["id"]
        passages = [node.id for node in self._in_use("passage") if node.facts["For"] == name]
        parents = passages if passages and question["basis"] != "user" else [name]
        node = self._add(Node(_answer_id(name), "answer", f"Answer to {name}", question["answer"] or "", parents))
        node.facts["Basis"] = question["basis"] or ""
        node.facts |= {f"Cites {citation['passage']}": citation["quote"] for citation in question["citations"]}
        self._made_by(node, event, name)

    def _settlement(self, event: ev.Settled) -> None:
        """It goes on its question's answer. A point that was settled outright gets a node of its own."""
        point = event.settlement["id"]
        ruling = event.settlement["ruling"]
        if ruling is None:
            return
        found = f"{wording.FINDINGS[ruling['finding']]}, by {wording.SETTLERS[ruling['settled_by']]}"
        node = self._nodes.get(_answer_id(event.settlement["question"] or ""))
        if node is None:
            node = self._add(Node(_answer_id(point), "answer", f"Ruling on {point}", found, [point]))
            node.facts["Note"] = event.settlement["note"]
            self._made_by(node, event)
        else:
            node.calls += self._calls_of(event.step)
        node.facts[f"Settles {point}"] = found

    def _verdict(self, event: ev.Judged) -> None:
        judgment = event.judgment
        node = self._add(Node(VERDICT, "verdict", judgment["verdict"].capitalize(), f"p_same {judgment['p_same']:.2f}"))
        node.tone = judgment["verdict"]
        node.facts["Basis"] = wording.basis_of(judgment)
        self._made_by(node, event)


def _answer_id(subject: str) -> str:
    return f"{subject}-answer"
