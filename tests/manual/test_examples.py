"""Every fenced block of the manual does what its page says."""

import pytest
from pages import PAGES, Page


@pytest.mark.parametrize("name", [name for name, page in PAGES.items() if page.blocks])
def test_a_page_can_be_followed(reader, name):
    reader.follow(PAGES[name])


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```\nanything\n```", "nothing checks this block"),
        ("```text\nanything\n```", "nothing checks this block"),
        ("```sh skip\ntrue\n```", "unknown marks"),
        ("```sh unrun\ntrue\n```", "say why"),
        ("```sh\nfalse | cat\ntrue\n```", "page.md:1"),
        ("```sh fails\ntrue\n```", "page.md:1"),
        ("```sh\necho 12\n```\n```text output\n1\n```", "prints"),
        ("```sh unrun=why\necho 1\n```\n```text output\n1\n```", "was not run"),
        ("```toml\n[world]\nsise = 1\n```", "sise"),
        ("```python\nimport corrie\ncorrie.Wrold\n```", "Wrold"),
        ("```sql from=LICENSE\nDROP TABLE\n```", "not in LICENSE"),
    ],
)
def test_a_wrong_page_is_caught(reader, text, complaint):
    with pytest.raises(AssertionError, match=complaint):
        reader.follow(Page("page.md", text))
