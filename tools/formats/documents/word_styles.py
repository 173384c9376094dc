"""What a Word file's styles and lists give a paragraph: its properties, and its automatic number."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from xml.etree.ElementTree import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_MAX_DEPTH = 20  # of styles that are based on one another
_ROMAN = {10: "x", 9: "ix", 5: "v", 4: "iv", 1: "i"}


def value_of(parent: Element | None, name: str) -> str | None:
    """The value of a property. One that is present with no value is switched on."""
    child = None if parent is None else parent.find(W + name)
    return None if child is None else child.get(f"{W}val", "1")


class Styles:
    def __init__(self, root: Element) -> None:
        self._by_name = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def lineage(self, name: str | None) -> Iterator[Element]:
        """A style, then those that it is based on."""
        for _ in range(_MAX_DEPTH):
            if name is None or name not in self._by_name:
                return
            yield self._by_name[name]
            name = value_of(self._by_name[name], "basedOn")

    def of_paragraph(self, paragraph: Element, group: str) -> list[Element]:
        """The paragraph's groups of properties at the path `group`, its own first and then its styles'."""
        name = value_of(paragraph.find(f"{W}pPr"), "pStyle")
        groups = (holder.find(group) for holder in (paragraph, *self.lineage(name)))
        return [found for found in groups if found is not None]

    def of_run(self, run: Element) -> list[Element]:
        name = value_of(run.find(f"{W}rPr"), "rStyle")
        groups = (holder.find(f"{W}rPr") for holder in (run, *self.lineage(name)))
        return [found for found in groups if found is not None]


def first_value(groups: list[Element], name: str) -> str | None:
    values = (value_of(group, name) for group in groups)
    return next((value for value in values if value is not None), None)


class Lists:
    """Counts a document's numbered paragraphs, as Word does when it shows them."""

    def __init__(self, root: Element, styles: Styles) -> None:
        self._styles = styles
        self._definitions = {found.get(f"{W}abstractNumId"): found for found in root.iter(f"{W}abstractNum")}
        self._lists = {found.get(f"{W}numId"): found for found in root.iter(f"{W}num")}
        self._counts: dict[Element, dict[int, int]] = {}  # for each definition, by depth
        self._restarted: set[tuple[str, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        """Such as "3.", "(b)" or "[0023]". Empty for a bullet, and for a paragraph that is in no list."""
        properties = self._styles.of_paragraph(paragraph, f"{W}pPr/{W}numPr")
        name = first_value(properties, "numId") or ""
        definition = self._definition(name)
        if definition is None:
            return ""
        depth = int(first_value(properties, "ilvl") or 0)
        counts = self._count(name, definition, depth)
        level = self._level(name, definition, depth)
        if value_of(level, "numFmt") == "bullet":
            return ""

        def spell(placeholder: re.Match[str]) -> str:
            shown_depth = int(placeholder[1]) - 1
            return _spelled(counts.get(shown_depth, 1), self._level(name, definition, shown_depth))

        return re.sub(r"%([1-9])", spell, value_of(level, "lvlText") or "")

    def _definition(self, name: str) -> Element | None:
        """A definition may only point to a list style, which names the list that has the real one."""
        definition = self._own_definition(name)
        style = next(self._styles.lineage(value_of(definition, "numStyleLink")), None)
        if style is None:
            return definition
        return self._own_definition(value_of(style.find(f"{W}pPr/{W}numPr"), "numId"))

    def _own_definition(self, name: str | None) -> Element | None:
        return self._definitions.get(value_of(self._lists.get(name), "abstractNumId"))

    def _level(self, name: str, definition: Element, depth: int) -> Element | None:
        path = f"{W}lvl[@{W}ilvl='{depth}']"
        overridden = self._lists[name].find(f"{W}lvlOverride/{path}")
        return definition.find(path) if overridden is None else overridden

    def _count(self, name: str, definition: Element, depth: int) -> dict[int, int]:
        """Lists with one definition count on from each other, unless one says where it starts."""
        counts = {above: count for above, count in self._counts.get(definition, {}).items() if above <= depth}
        restart = value_of(self._lists[name].find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        if restart and (name, depth) not in self._restarted:
            self._restarted.add((name, depth))
            counts[depth] = int(restart)
        elif depth in counts:
            counts[depth] += 1
        else:
            counts[depth] = int(value_of(self._level(name, definition, depth), "start") or 1)
        self._counts[definition] = counts
        return counts


def _spelled(count: int, level: Element | None) -> str:
    formats = [] if level is None else list(level.iter(f"{W}numFmt"))
    if not formats:
        return str(count)
    kind = formats[0].get(f"{W}val", "")
    if kind == "custom":  # such as "0001, 0002, 0003, ..."
        return str(count).zfill(len(formats[0].get(f"{W}format", "").split(",")[0]))
    if kind == "decimalZero":
        return f"{count:02}"
    if kind.endswith("Letter"):
        text = ascii_lowercase[(count - 1) % 26]
    elif kind.endswith("Roman") and count < 40:
        text = _roman(count)
    else:
        text = "" if kind == "none" else str(count)
    return text.upper() if kind.startswith("upper") else text


def _roman(count: int) -> str:
    text = ""
    for worth, letters in _ROMAN.items():
        times, count = divmod(count, worth)
        text += letters * times
    return text
