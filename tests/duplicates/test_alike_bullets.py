"""The shortcut for skills drops no section that holds a repeat or a conflict."""

import pytest

from lorelint.duplicates.alike_bullets import with_alike_bullets
from lorelint.markdown.document import Document

OTHER = "---\nname: ship\n---\n# Café\n\n- Tag the release\n- Write the changelog\n\n"


@pytest.mark.parametrize(
    "bullets",
    [
        "- Always squash commits\n- Don't squash commits",
        "* The timeout is 30 s\n* The timeout is 1 minute",
        "- Tag it. Never rebase shared branches.\n- Rebase shared branches — history stays linear",
        "- Run the\n  migrations first\n\n```sh\n# no heading\n```\n\n- Always run migrations first",
    ],
)
def test_alike_bullets_stay_on_their_lines_and_the_rest_goes(bullets):
    section = f"## Rules\n\n{bullets}\n"
    narrowed = with_alike_bullets(Document("SKILL.md", f"{OTHER}{section}## More\n- Other\n"), 0.8)
    assert narrowed.text == "\n" * OTHER.count("\n") + section
