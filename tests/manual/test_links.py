"""Every link within the manual, or from it to the source, leads somewhere."""

from pages import PAGES, ROOT

BY_PATH = {page.path: page for page in PAGES.values()}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = (page.path.parent / name).resolve() if name else page.path
    if anchor:
        return target in BY_PATH and anchor in BY_PATH[target].sections
    return target.exists() and target.is_relative_to(ROOT)


def test_every_link_and_anchor_exists():
    links = [(page, it) for page in PAGES.values() for it in page.links() if "://" not in it]
    assert links
    assert [f"{page.name}: {it}" for page, it in links if not leads_somewhere(page, it)] == []


def test_the_readme_lists_every_page():
    listed = {link.partition("#")[0] for link in PAGES["README.md"].links()}
    assert {page.name for page in PAGES.values()} - listed == {"README.md"}


def test_every_table_is_whole_and_every_fence_is_closed():
    for page in PAGES.values():
        page.rows()
        assert "```" not in page.prose, page.name
