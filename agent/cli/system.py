"""models pull and doctor."""

from typing import Any

import click

from . import options as o


@click.group()
def models() -> None:
    """Get the models."""


@models.command()
@click.argument("names", nargs=-1)
@o.settings_options("model", "planner", "questioner", "answerer", "judge-model", "embedder", "offline", "set")
def pull(names: tuple[str, ...], settings: dict[str, Any]) -> None:
    """Download language models, and the encoders, so that --offline works. With no NAMES, those of the settings."""
    from ...graphs.context.resources import Resources
    from ...graphs.schema.records import ROLES
    from ...tools.errors import ModelUnavailable
    from ...tools.models.names import server_name
    from ...tools.models.weights import model_file

    loaded = o.load_settings(settings)
    resources = Resources(loaded)
    wanted = [name for name in dict.fromkeys(names or map(loaded.model_for, ROLES)) if not server_name(name)]
    with resources.network_policy():
        for encoder in (resources.embedder, resources.entailer, resources.reranker):
            encoder.pull()
            click.echo(f"{encoder.repo} is ready.")
        for name in wanted:
            try:
                path = model_file(name, offline=loaded.offline)
            except ModelUnavailable as error:
                if names or loaded.model or name != "default":
                    raise
                o.say(f"{error} Getting `starter`, which stands in for it.", "yellow")
                name, path = "starter", model_file("starter")
            click.echo(f"{name} is ready ({path.stat().st_size / 2**20:,.0f} MB).")


@click.command()
@click.option("--settings", "list_settings", is_flag=True, help="List every setting, with its value and meaning.")
@click.option("--online", is_flag=True, help="Also send each outside source one test query.")
@o.json_option
@o.settings_options("model", "planner", "questioner", "answerer", "judge-model", *o.RETRIEVAL)
def doctor(list_settings: bool, online: bool, as_json: bool, settings: dict[str, Any]) -> int:
    """Check the installation, and say how to mend what is wrong. Downloads nothing."""
    from ..terminal.console import table, text
    from ..workflows.doctor import examine

    loaded = o.load_settings(settings)
    if list_settings:
        values = loaded.model_dump(mode="json")
        listing = table("setting", "value", "meaning")
        for name, field in type(loaded).model_fields.items():
            listing.add_row(name, text(str(values[name])), text(field.description))
        o.print_json(values) if as_json else o.show(listing)
        return 0
    findings = examine(loaded, online=online)
    listing = table("", "", "")
    listing.show_header = False
    for finding in findings:
        style = {"ok": "green", "note": "yellow", "problem": "red"}[finding.state]
        listing.add_row(text((finding.state, style)), text(finding.subject), text(finding.detail))
    o.print_json([vars(finding) for finding in findings]) if as_json else o.show(listing)
    return int(any(finding.state == "problem" for finding in findings))


COMMANDS = [models, doctor]
