"""Every setting, in one typed object that rejects unknown keys."""

import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from ...tools.errors import InputError
from ...tools.formats.files import read_text
from ...tools.models.base import Json
from ...tools.models.names import check_options
from .records import Role
from .skill import Planning

CONFIG_FILE = Path("tellapart.toml")
MODEL_SETTINGS = ("model", "planner", "questioner", "answerer", "judge_model")
OFF_WHEN_OFFLINE = {"chroma_url": None, "langsmith": False}  # each would send data to a server


def _names(value: str | Iterable[str]) -> list[str]:
    names = [name.strip() for name in value.split(",")] if isinstance(value, str) else value
    return [name for name in dict.fromkeys(names) if name not in ("", "none")]


def _paths(value: object) -> object:
    if isinstance(value, str):
        return list(filter(None, value.split(os.pathsep)))
    return [value] if isinstance(value, Path) else value


def _day(value: object) -> object:
    """2019 and 2019-06 mean their first day."""
    text = str(value).strip().replace("/", "-")
    if len(text) == 8 and text.isdigit():
        return f"{text[:4]}-{text[4:6]}-{text[6:]}"
    return text + "-01" * (2 - text.count("-")) if isinstance(value, str | int) else value


def _address(url: str) -> str:
    if "@" in url:  # before it is parsed, as the parser's errors quote parts of it
        raise ValueError("it should look like http://host:port, with no user name or password")
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it should look like http://host:port")
    return url.rstrip("/")


def _shown(value: object) -> str:
    """A refused value for a message, without what may be a user name and password."""
    return re.sub(r"^(\W*\w+://|\W*).*@", r"\1***@", repr(value))


def _json(value: object) -> object:
    return json.loads(value) if isinstance(value, str) else value


Place = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]
Address = Annotated[str, AfterValidator(_address)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    model: str | None = Field(None, description="The language model. Unset: the default, else `small`")
    planner: str | None = Field(None, description="The model that decides what to do next")
    questioner: str | None = Field(None, description="The model that writes questions and queries")
    answerer: str | None = Field(None, description="The model that assesses passages and answers")
    judge_model: str | None = Field(None, description="The model that judges")
    model_options: Annotated[Json, BeforeValidator(_json), AfterValidator(check_options)] = Field(
        {}, description="For server models: a JSON object of arguments for the client. null leaves one out"
    )
    context: int = Field(8192, ge=512, description="The context window, in tokens")
    temperature: float = Field(0.7, ge=0, le=2, description="For sampled text")
    seed: int = Field(0, description="Seeds all sampling")

    strategy: str = Field("agent", description="A built-in strategy, a plug-in, or module:attribute")
    retrieval: Literal["hybrid", "cosine"] | None = Field(None, description="Replaces the strategy's way to retrieve")
    judging: Literal["logodds", "vote"] | None = Field(None, description="Replaces the strategy's way to judge")
    planning: Planning | None = Field(None, description="tools, or points for a small model. Unset: by its size")
    rule: bool = Field(True, description="Skip the model where no knowledge could change the verdict")
    memory: bool = Field(True, description="Remember and reuse good queries and verified answers. Off in sweeps")
    experience: bool = Field(True, description="Show the planner what `learn actions` found. Off in sweeps")
    prompts: Place | None = Field(None, description="A folder of prompts that replace ours by name")
    k: int = Field(6, ge=1, le=6, description="Paper's arms: question-answer pairs shown for each patent")
    framing: Literal["same", "different"] = Field("same", description="Paper's arms: which question the vote asks")
    question_order: Literal["surface-first", "deep-first", "alternating"] = Field(
        "surface-first", description="Paper's arms: which questions are the first k"
    )
    reasoning_tokens: int = Field(320, ge=16, description="Paper's arms: the longest chain of thought")

    max_steps: int = Field(16, ge=0, le=1000, description="Budget: the agent's actions before it must judge")
    max_questions: int = Field(3, ge=0, description="Budget: the agent's questions, refinements included")
    max_searches: int = Field(4, ge=0, description="Budget: searches")
    max_tokens: int = Field(200_000, ge=0, description="Budget: prompt and output tokens, cached ones included")
    max_seconds: float = Field(600, ge=0, description="Budget: working time. Sweeps and replays have none")

    source: Annotated[tuple[str, ...], BeforeValidator(_names)] = Field(
        ("arxiv",), description="Outside sources: arxiv, scholar, a plug-in, or none"
    )
    corpus: Annotated[tuple[Place, ...], BeforeValidator(_paths)] = Field((), description="Local papers")
    before: Annotated[date, BeforeValidator(_day)] | None = Field(None, description="Only literature before this day")
    offline: bool = Field(False, description="Local sources and caches only")
    approve_queries: bool = Field(False, description="Pause before each outgoing query")
    embedder: str = Field("minilm", description="minilm, specter2, paecter, a repository or a folder")
    checker: str = Field("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", description="The entailment model")
    reranker: str = Field("cross-encoder/ms-marco-MiniLM-L6-v2", description="The cross-encoder of hybrid retrieval")

    home: Place = Field(
        default_factory=lambda: user_data_path("tellapart"), description="Where runs, patents, caches and indexes live"
    )
    cache: bool = Field(True, description="Reuse a model's earlier replies. Off: ask it again")
    threads: int | None = Field(None, ge=1, description="CPU threads for local models. Unset: the usable cores")
    concurrency: int = Field(8, ge=1, le=1024, description="Requests in flight to each model server")
    timeout: float = Field(120, gt=0, description="Seconds to wait for a model server")
    source_timeout: float = Field(20, gt=0, description="Seconds to wait for arXiv or Scholar")
    source_interval: float | None = Field(None, ge=0, description="Seconds between requests. Shorter only for a mirror")
    arxiv_url: Address | None = Field(None, description="Replaces the scheme and host of requests to arXiv")
    scholar_url: Address | None = Field(None, description="Replaces the scheme and host of requests to Scholar")
    chroma_url: Address | None = Field(None, description="A Chroma server, in place of the embedded one")
    langsmith: bool = Field(False, description="Send traces to LangSmith")

    @classmethod
    def load(cls, **given: object) -> Self:
        """What is given comes first, then TELLAPART_* variables, then ./tellapart.toml. None means not given."""
        from_file = read_toml(CONFIG_FILE) if CONFIG_FILE.is_file() else {}
        from_variables = EnvSettingsSource(_Variables)()
        return cls.of(from_file | from_variables | {name: value for name, value in given.items() if value is not None})

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        try:
            settings = cls.model_validate({name.replace("-", "_"): value for name, value in values.items()})
        except ValidationError as error:
            raise InputError(cls._complaint(error)) from None
        except TypeError as error:
            raise InputError(f"A setting has the wrong type: {error}.") from None
        for name in OFF_WHEN_OFFLINE:
            if settings.offline and getattr(settings, name):
                raise InputError(f"--offline forbids {name}, which sends data to a server. Drop one of the two.")
        return settings

    def replace(self, **changes: object) -> Self:
        return self.of({**self.model_dump(), **changes})

    def model_for(self, role: Role) -> str:
        return getattr(self, "judge_model" if role == "judge" else role) or self.model or "default"

    def of_this_machine(self) -> dict[str, object]:
        return self.model_dump(include=set(MACHINE_SETTINGS))

    @classmethod
    def _complaint(cls, error: ValidationError) -> str:
        """About the first setting that was refused."""
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            close = get_close_matches(name, cls.model_fields, 1)
            remedy = f"Did you mean {close[0]!r}?" if close else "`tellapart doctor --settings` lists them."
            return f"There is no setting named {name!r}. {remedy}"
        reason = "write a date such as 2019-06-30" if name == "before" else problem["msg"].lower()
        return f"The setting {name} cannot be {_shown(problem['input'])}: {reason}."


class _Variables(BaseSettings, Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
    """Names the variables for pydantic-settings. Lists are split by our own validators."""

    model_config = SettingsConfigDict(env_prefix="TELLAPART_", env_ignore_empty=True, enable_decoding=False)


# These say where and how fast things run, never what comes out. A replay or a resumed sweep takes today's values.
MACHINE_SETTINGS = frozenset(
    {"home", "cache", "threads", "concurrency", "timeout", "source_timeout", "source_interval"}
    | {"arxiv_url", "scholar_url", "chroma_url", "langsmith"}
)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return {name.replace("-", "_"): value for name, value in tomllib.loads(read_text(path, 2**20)).items()}
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from None
