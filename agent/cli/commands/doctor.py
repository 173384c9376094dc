"""`tellapart doctor`."""

from dataclasses import asdict

import click

from ....graphs.schema.settings import Settings
from ...terminal.console import table, text
from ...workflows.doctor import examine
from .. import options as o
from ..flags import MODELS

_STYLES = {"ok": "green", "note": "yellow", "problem": "red"}


@click.command(cls=o.GroupedHelp)
@click.option("--settings", "list_settings", is_flag=True, help="List every setting, with its value and meaning.")
@click.option("--online", is_flag=True, help="Also send each outside source one test query.")
@o.json_option
@o.settings_options(*MODELS, *o.RETRIEVAL)
def doctor(list_settings: bool, online: bool, as_json: bool, settings: o.Flags) -> int:
    """Check the installation, and say how to mend what is wrong. Downloads nothing."""
    loaded = o.load_settings(settings)
    if list_settings:
        _list_settings(loaded, as_json)
        return 0
    findings = examine(loaded, online=online)
    if as_json:
        o.print_json([asdict(finding) for finding in findings])
    else:
        listing = table("", "", "")
        listing.show_header = False
        for finding in findings:
            listing.add_row(text((finding.state, _STYLES[finding.state])), text(finding.subject), text(finding.detail))
        o.show(listing)
    return 1 if any(finding.state == "problem" for finding in findings) else 0


def _list_settings(settings: Settings, as_json: bool) -> None:
    values = settings.model_dump(mode="json")
    if as_json:
        o.print_json(values)
        return
    listing = table("setting", "value", "meaning")
    for name, field in Settings.model_fields.items():
        listing.add_row(name, text(str(values[name])), text(field.description or ""))
    o.show(listing)
