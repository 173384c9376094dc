"""Errors that are meant for the user: each message names the cause and the remedy."""


class TellapartError(Exception):
    """Something failed that is not the user's input. The command line exits with 1."""


class InputError(TellapartError):
    """A text, file, name or setting cannot be used. The command line exits with 2."""


class ModelError(TellapartError):
    """A language model could not be reached, or its reply cannot be trusted."""


class ModelUnavailable(ModelError):
    """A model is not on disk and cannot be downloaded."""


class SourceError(TellapartError):
    """A literature source failed. Never the same thing as finding nothing."""


class SourceOffline(SourceError):
    """An outside source was wanted, and `--offline` forbids it."""


def missing_extra(what: str, extra: str) -> InputError:
    return InputError(f'{what} needs an optional part. Run `pip install ".[{extra}]"` in the tellapart checkout.')


def one_line(error: BaseException, limit: int = 240) -> str:
    """A library's exception as a short single line."""
    text = " ".join(str(error).split()) or type(error).__name__
    return text if len(text) <= limit else text[: limit - 1] + "…"
