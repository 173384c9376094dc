"""Errors that are meant for the user: each message names the cause and the remedy."""

from importlib.metadata import requires


class TellapartError(Exception):
    """Something failed that is not the user's input. The command line exits with 1."""


class InputError(TellapartError):
    """A text, file, name or setting cannot be used. The command line exits with 2."""


class PromptTooLong(InputError):
    """A prompt does not fit the model's context."""


class ModelError(TellapartError):
    """A language model could not be reached, or its reply cannot be trusted."""


class ModelUnavailable(ModelError):
    """A model is not on disk and cannot be downloaded."""


class SourceError(TellapartError):
    """A literature source failed. Never the same thing as finding nothing."""


class SourceOffline(SourceError):
    """An outside source was wanted, and `--offline` forbids it."""


class NoSuchDocument(SourceError):
    """A source answered that it has no full text of a paper, so asking again would not help."""


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f"{what} needs an optional part. Run `{install_command(extra)}`.")


def install_command(extra: str) -> str:
    """It names the extra's own packages, so it works however tellapart was installed."""
    needs = [requirement.partition(";") for requirement in requires("tellapart") or ()]
    packages = [f'"{package.strip()}"' for package, _, marker in needs if f'extra == "{extra}"' in marker]
    return f"pip install {' '.join(packages)}"


def one_line(error: BaseException, limit: int = 240) -> str:
    """A library's exception as a short single line."""
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= limit else text[: limit - 1] + "…"
