"""How many recent commits were about each doc's topic."""

from collections import Counter, defaultdict
from datetime import date

from lorelint.git import history
from lorelint.git.log import CommitLog
from lorelint.knowledge.project import Project
from lorelint.wording.words import words

_TAGS_USED = 3


def topic_activity(
    project: Project, tags: dict[str, list[str]], cited: dict[str, set[str]], today: date
) -> dict[str, int]:
    """Commits that name one of a doc's tags; if it has no telling tag, commits to the files that it cites."""
    if not project.in_repo:
        return dict.fromkeys(tags, 0)
    settings = project.config.index
    telling = _telling_tags(tags, settings.common_tag_share)
    needs_files = any(cited[doc] and not telling[doc] for doc in tags)
    commits = history.recent_commits(
        project.repo, project.snapshot.commits, today, settings.activity_days, needs_files
    )
    by_tag = _commits_by_tag(commits, {tag for each in telling.values() for tag in each})
    by_file = defaultdict(set)
    for commit, changes in commits.items():
        for change in changes:
            by_file[change.path].add(commit.id)
    return {
        doc: len(
            set().union(*([by_tag[tag] for tag in telling[doc]] or [by_file[path] for path in cited[doc]]))
        )
        for doc in tags
    }


def _telling_tags(tags: dict[str, list[str]], common_share: float) -> dict[str, list[str]]:
    """A tag such as `research`, which most tagged docs carry, says nothing about any one of them."""
    phrases = {doc: [*dict.fromkeys(filter(None, map(_phrase, each)))] for doc, each in tags.items()}
    counts = Counter(tag for each in phrases.values() for tag in each)
    most = max(common_share * sum(map(bool, phrases.values())), 1)
    return {doc: [tag for tag in each if counts[tag] <= most][:_TAGS_USED] for doc, each in phrases.items()}


def _commits_by_tag(commits: CommitLog, tags: set[str]) -> dict[str, set[str]]:
    by_first_word = defaultdict(list)
    for tag in tags:
        by_first_word[tag.partition(" ")[0]].append(tag)
    found: dict[str, set[str]] = {tag: set() for tag in tags}
    for commit in commits if tags else ():
        message_words = words(commit.message)
        message = f" {' '.join(message_words)} "
        for word in by_first_word.keys() & message_words:
            for tag in by_first_word[word]:
                if f" {tag} " in message:
                    found[tag].add(commit.id)
    return found


def _phrase(tag: str) -> str:
    return " ".join(words(tag))
