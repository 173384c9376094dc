"""`tellapart models`."""

import click

from ....graphs.context.resources import Resources
from ....graphs.schema.records import ROLES
from ....graphs.schema.settings import Settings
from ....tools.models.names import server_name
from ....tools.models.weights import best_available, model_file
from .. import options as o
from ..flags import MODELS


@click.group()
def models() -> None:
    """Get the models."""


@models.command(cls=o.GroupedHelp)
@click.argument("names", nargs=-1)
@o.settings_options(*MODELS, "embedder", "offline", "set")
def pull(names: tuple[str, ...], settings: o.Flags) -> None:
    """Download language models, and the encoders, so that --offline works.

    NAMES are models, such as `small`. With none, those of the settings.
    """
    resources = Resources(o.load_settings(settings))
    for encoder in (resources.embedder, resources.entailer, resources.reranker):
        encoder.pull()
        click.echo(f"{encoder.repo} is ready.")
    for name in dict.fromkeys(names or _models_of(resources.settings)):
        if not server_name(name):
            path = model_file(name, offline=resources.settings.offline)
            click.echo(f"{name} is ready ({path.stat().st_size / 2**20:,.0f} MB).")


def _models_of(settings: Settings) -> list[str]:
    """A smaller model stands in for the default, unless the default was asked for by name."""
    if settings.model is None and "default" in map(settings.model_for, ROLES):
        available = best_available(offline=settings.offline)
        if available.warning:
            o.say(available.warning, "yellow")
        settings = settings.replace(model=available.name)
    return [settings.model_for(role) for role in ROLES]
