"""Every relative link in the README, the manual and results/ leads to a file and a heading."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PAGES += [ROOT / "results/README.md", *sorted(ROOT.glob("results/cores/*.md"))]
# A clone has none of these, whatever the work tree has.
IGNORED = [ROOT / name for name in re.findall(r"^/(.*)", (ROOT / ".gitignore").read_text(), re.M)]


@cache
def tokens(page):
    return MarkdownIt().parse(page.read_text())


def anchors(page):
    """As GitHub makes them. A heading that comes again gets a number."""
    seen = Counter()
    for opening, heading in pairwise(tokens(page)):
        if opening.type == "heading_open":
            text = "".join(each.content for each in heading.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def leads_somewhere(page, link):
    url = urlsplit(link)
    if url.scheme:
        return True
    target = (page.parent / unquote(url.path)).resolve() if url.path else page
    if not target.exists() or any(map(target.is_relative_to, IGNORED)):
        return False
    return not url.fragment or (target.suffix == ".md" and unquote(url.fragment) in anchors(target))


def dead_links(page):
    inline = (each for token in tokens(page) for each in token.children or ())
    links = filter(None, (each.attrGet("href") or each.attrGet("src") for each in inline))
    return [link for link in links if not leads_somewhere(page, link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_dead(page):
    assert dead_links(page) == []


def test_a_missing_file_heading_or_picture_is_found(tmp_path):
    (tmp_path / "other.md").write_text("# The `--all` flag, again\n## Twice\n## Twice\n")
    sound = ["other.md#the---all-flag-again", "other.md#twice-1", "#here", "https://example.org"]
    dead = ["absent.md", "other.md#twice-2", "#there"]
    links = " ".join(f"[text]({link})" for link in sound + dead)
    (tmp_path / "page.md").write_text(f"# Here\n| {links} |\n\n![text](absent.svg) `[a](code)`\n")
    assert dead_links(tmp_path / "page.md") == [*dead, "absent.svg"]
