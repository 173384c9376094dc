"""decide: take the user's steers, then ask the policy, then hold it to the budgets."""

from ..schema.events import Decided, Steered
from ..planning.policies import Decision, Script
from ..schema.records import Action, Steer
from ..context.run import RunContext
from ..planning.briefing import situation
from ..schema.state import State, Update, open_questions, questions_asked, tokens_spent
from .steering import take_steers


def decide(state: State, run: RunContext) -> Update:
    state, update = take_steers(state, run)
    options = legal_actions(state, run)
    queue: list[Action] = [action for action in state["queue"] if action in options]
    if queue:
        decision = Decision(queue.pop(0), "user")
    elif identical(state) and not run.strategy.paper:
        decision = Decision("judge", "script", reason="the texts are identical")
    elif spent := _spent(state, run):
        decision = Decision("judge", "budget", reason=spent)
    else:
        decision = run.strategy.policy.choose(state, options, run)
        if decision.action not in options:
            raise ValueError(f"The policy chose {decision.action!r}, which is not among {options}")
        if spent := _unaffordable(decision.action, state, run):
            decision = Decision("judge", "budget", decision.probabilities, spent)
    standing = situation(state, options, run).name if "planner" in run.strategy.roles else None
    run.emit(Decided(options=options, situation=standing, **vars(decision)))
    if truncated := decision.chooser == "budget":
        run.warn(f"The run was cut short and judged on what it had: {decision.reason}.")
    first_nodes = {"refine": "question", "search": "recall" if run.remembers else "query"}
    following = first_nodes.get(decision.action, decision.action)
    return update | {"action": decision.action, "next": following, "queue": queue, "truncated": truncated}


def identical(state: State) -> bool:
    return state["a"].casefold().split() == state["b"].casefold().split()


def legal_actions(state: State, run: RunContext) -> list[Action]:
    """Those that have something to work on. Neither budgets nor the rule narrow this list."""
    waiting, paper = open_questions(state), run.strategy.paper
    sources = run.library.local or set(run.settings.source) - set(state["failed_sources"])
    possible: dict[Action, object] = {
        "compare": run.strategy.checker and run.is_stale(state),
        "question": "question" not in state["steps"] if paper else run.aims(state),
        "refine": waiting and not paper and waiting[0]["queries"] and not waiting[0]["refines"],
        "search": waiting and sources and not (paper and all(question["queries"] for question in waiting)),
        "answer": waiting,
        "judge": True,
    }
    return [action for action, legal in possible.items() if legal]


def _spent(state: State, run: RunContext) -> str | None:
    settings, timeouts = run.settings, [steer["at"] for steer in run.started.steers if steer["kind"] == "timeout"]
    script = run.strategy.policy
    if isinstance(script, Script) and len(state["steps"]) >= len(script.route):
        return None
    if len(state["steps"]) >= settings.max_steps:
        return f"its budget of {settings.max_steps} steps is spent"
    if tokens_spent(state) >= settings.max_tokens:
        return f"its budget of {settings.max_tokens:,} tokens is spent"
    if state["step"] in timeouts or (run.started.timed and state["cost"]["seconds"] >= settings.max_seconds):
        run.emit(Steered(steer=Steer(kind="timeout", target="", text="", at=state["step"])))  # so a replay stops here
        return f"its budget of {settings.max_seconds:g} seconds is spent"
    return None


def _unaffordable(action: Action, state: State, run: RunContext) -> str | None:
    if action in ("question", "refine") and questions_asked(state) >= run.settings.max_questions:
        return f"it wanted to {action}, and its budget of {run.settings.max_questions} questions is spent"
    if action == "search" and state["cost"]["searches"] >= run.settings.max_searches:
        return f"it wanted to search, and its budget of {run.settings.max_searches} searches is spent"
    return None
