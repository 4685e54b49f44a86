import time

import pytest

from lorelint.action.comment import MARKER, Api, ApiError, Comment
from tests.action.github import BOT, NUMBER, REPOSITORY, TOKEN, GitHub, person
from tests.local_server import Response

OLD, NEW = f"{MARKER}\nold", f"{MARKER}\nnew"


@pytest.fixture
def github():
    with GitHub() as server:
        yield server


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr("lorelint.action.comment.sleep", waited.append)
    return waited


def write(github, create=True, token=TOKEN):
    Comment(Api(github.api_url, token), REPOSITORY, NUMBER).write("new", create)


def answer(*response):
    return lambda received: Response(*response)


def as_usual(received):
    return None


def test_the_same_text_is_written_once(github):
    write(github)
    write(github)

    assert (github.writes, github.bodies) == (["POST"], [NEW])


@pytest.mark.parametrize("place", [1, 100, 101, 133, 250])
def test_our_comment_is_found_on_any_page(github, place):
    for number in range(1, 251):
        github.add_comment(*((OLD, BOT) if number == place else ("Looks good", person("someone"))))

    write(github)

    assert (github.writes, github.bodies[place - 1]) == (["PATCH"], NEW)


def test_with_nothing_to_say_only_an_old_comment_is_changed(github):
    write(github, create=False)
    assert github.writes == []

    github.add_comment(OLD, BOT)
    write(github, create=False)
    assert github.bodies == [NEW]


@pytest.mark.parametrize(
    ("body", "user"),
    [(OLD, person("someone")), (OLD, None), (f"> {OLD}", BOT), ("Coverage", BOT), (None, BOT)],
)
def test_other_comments_are_left_alone(github, body, user):
    github.add_comment(body, user)

    write(github)

    assert github.bodies == [body, NEW]


def test_a_personal_token_finds_its_own_comment(github):
    github.token_owner = person("owner")
    github.add_comment(OLD, person("someone"))
    github.add_comment(OLD, person("owner"))

    write(github)

    assert github.bodies == [OLD, NEW]


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        (answer(403, {"message": "Slow down"}, {"retry-after": 7}), 7),
        (answer(429, {"message": "Slow down"}, {"retry-after": 7}), 7),
        (answer(403, {"message": "You have exceeded a secondary rate limit"}), 60),
        (answer(429, "Too many"), 60),
        (answer(502, "<html>Bad gateway</html>"), 2),
        (answer(0), 2),
    ],
)
def test_limits_and_outages_are_waited_out(github, waits, fault, wait):
    github.faults = [fault]

    write(github)

    assert (waits, github.bodies) == ([wait], [NEW])


def spent_until(seconds):
    headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + seconds}
    return answer(403, {"message": "API rate limit exceeded"}, headers)


def test_a_near_reset_is_waited_for(github, waits):
    github.faults = [spent_until(110)]

    write(github)

    assert (waits, github.bodies) == ([pytest.approx(100, abs=12)], [NEW])


def test_a_far_reset_is_not(github, waits):
    github.faults = [spent_until(3000)]

    with pytest.raises(ApiError, match="rate limit exceeded") as caught:
        write(github)

    assert (waits, caught.value.is_forbidden) == ([], False)


def test_a_post_that_only_seemed_to_fail_is_not_repeated(github):
    github.faults = [as_usual, lambda received: github.api(received)._replace(status=502)]

    write(github)

    assert (github.writes, github.bodies) == (["POST"], [NEW])


def test_a_comment_deleted_meanwhile_is_written_anew(github):
    github.add_comment(OLD, BOT)
    github.faults = [as_usual, lambda received: github.comments.clear()]

    write(github)

    assert (github.writes, github.bodies) == (["PATCH", "POST"], [NEW])


def test_a_lasting_outage_ends_after_three_tries_without_a_blind_post(github):
    github.faults = [answer(500, {"message": "Down"})] * 3

    with pytest.raises(ApiError, match="HTTP 500: Down"):
        write(github)

    assert (len(github.received), github.writes) == (3, [])


@pytest.mark.parametrize(("token", "is_forbidden"), [(TOKEN, True), ("expired", False)])
def test_a_refusal_is_not_retried(github, waits, token, is_forbidden):
    github.is_read_only = True

    with pytest.raises(ApiError) as caught:
        write(github, token=token)

    assert (waits, caught.value.is_forbidden) == ([], is_forbidden)


@pytest.mark.parametrize("body", ["<html>Sign in</html>", {"message": "Hello"}])
def test_an_answer_from_something_else(github, body):
    github.faults = [answer(200, body)]

    with pytest.raises(ApiError, match="the answer is not"):
        write(github)
