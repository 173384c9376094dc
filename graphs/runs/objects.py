"""Settings as a program gives them: a model or a strategy may be an object, and there may be tools."""

from collections.abc import Callable, Sequence

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langchain_core.tools import tool as as_tool

from ...tools.errors import InputError
from ...tools.models import server
from ..context.resources import Extensions, Resources
from ..context.strategy import Strategy
from ..schema.settings import MODEL_SETTINGS, Settings
from ..strategies import CUSTOM


def resources_for(**given: object) -> Resources:
    """Each object is kept aside, and a name stands for it in the settings."""
    tools = _tools(given.pop("tools", None) or ())
    strategy = given.get("strategy")
    if isinstance(strategy, Strategy):
        given["strategy"] = CUSTOM
    chat_models: dict[str, BaseChatModel] = {}
    for setting in MODEL_SETTINGS:
        if isinstance(model := given.get(setting), BaseChatModel):
            name = f"langchain:{server.identity(model)}"
            chat_models[name] = model
            given[setting] = name

    settings = Settings.load(**given)
    models = {name: server.wrap(model, settings.context, settings.concurrency) for name, model in chat_models.items()}
    extensions = Extensions(models, tools, strategy if isinstance(strategy, Strategy) else None)
    return Resources(settings, extensions, exempt=list(filter(None, map(_address, chat_models.values()))))


def _tools(given: object) -> list[BaseTool]:
    if not isinstance(given, Sequence) or not all(isinstance(tool, BaseTool | Callable) for tool in given):
        raise InputError("tools must be a list of LangChain tools, or of functions with docstrings.")
    return [tool if isinstance(tool, BaseTool) else as_tool(tool) for tool in given]


def _address(model: BaseChatModel) -> str | None:
    """The server that the user chose for the model, which `--offline` lets through as it does a named one."""
    addresses = (getattr(model, name, None) for name in ("openai_api_base", "base_url", "anthropic_api_url"))
    return next((address for address in addresses if isinstance(address, str)), None)
