"""A loopback Google Scholar."""

from .loopback import Answer, Server


def scholar_page(*rows):
    """Rows are (title, link, snippet)."""
    blocks = "".join(
        f'<div class="gs_r gs_or gs_scl" data-cid="c{i}" data-rp="{i}"><div class="gs_ri">'
        f'<h3 class="gs_rt"><a href="{link}">{title}</a></h3>'
        '<div class="gs_a">A Author - Venue, 2020 - example.org</div>'
        f'<div class="gs_rs">{snippet}</div><div class="gs_fl"></div></div></div>'
        for i, (title, link, snippet) in enumerate(rows)
    )
    return f'<html><body><div id="gs_res_glb" data-sva="/citations?x={{id}}"></div>{blocks}</body></html>'


class ScholarServer(Server):
    page = "<html><body>Your search did not match any articles.</body></html>"

    def respond(self, seen):
        return Answer(self.page)
