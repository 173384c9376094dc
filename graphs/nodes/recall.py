"""recall: before a question's first search, use what an earlier run learned about it."""

from ..schema.events import Answered, Assessed, Recalled
from ..reasoning.memory import Answer, recollect
from ..schema.records import Passage, Question
from ..context.run import RunContext
from ..schema.state import State, Update, open_questions, replaced
from .search import propose


def recall(state: State, run: RunContext) -> Update:
    question = open_questions(state)[0]
    tried = question["queries"] or any(passage["question"] == question["id"] for passage in state["passages"])
    if tried or not (found := recollect(question, run)):
        return {"next": "query"}
    answer = found["answer"]
    papers = [{name: paper[name] for name in ("id", "title", "url")} for paper in answer["papers"]] if answer else []
    run.emit(Recalled(question=question["id"], origin=found["run"], query=found["query"], papers=papers))
    return _reuse(answer, question, state, run) if answer else propose(found["query"] or "", [question], state, run)


def _reuse(answer: Answer, question: Question, state: State, run: RunContext) -> Update:
    """The passages come along under new ids, so that they can be read, rejected and cited like any others."""
    ids = {passage["id"]: f"p{i}" for i, passage in enumerate(answer["passages"], len(state["passages"]) + 1)}
    passages: list[Passage] = [{**p, "id": ids[p["id"]], "question": question["id"]} for p in answer["passages"]]
    done: Question = {
        **question,
        "answer": answer["text"],
        "basis": "literature",
        "citations": [{**citation, "passage": ids[citation["passage"]]} for citation in answer["citations"]],
    }
    for passage in passages:
        run.emit(Assessed(passage=passage, chooser="memory"))
    run.emit(Answered(question=done))
    return {
        "questions": replaced(state["questions"], [done]),
        "passages": state["passages"] + passages,
        "papers": {paper["id"]: paper for paper in answer["papers"]} | state["papers"],
        "steps": [*state["steps"], "recall"],
        "next": "decide",
    }
