import pytest

from engine.runs.ownership import Rights, is_private
from engine.runs.store import Store

LOCAL = ["127.0.0.1", "localhost"]
RUN = "0123456789abcdef"


@pytest.fixture
def pair(cache):
    return Rights(Store(cache), "first secret"), Rights(Store(cache), "second secret")


@pytest.mark.parametrize(
    ("address", "names", "private"),
    [
        ("127.0.0.1", LOCAL, True),
        ("::1", ["[::1]"], True),
        ("localhost", LOCAL, True),
        (None, LOCAL, False),
        ("", LOCAL, False),
        ("0.0.0.0", LOCAL, False),
        ("::", LOCAL, False),
        ("192.0.2.7", LOCAL, False),
        ("lab.example", LOCAL, False),
        ("127.0.0.1", [*LOCAL, "lab.example"], False),
        ("127.0.0.1", ["*"], False),
        ("127.0.0.1", [], False),
    ],
)
def test_only_loopback_under_loopback_names_is_private(address, names, private):
    assert is_private(address, names) == private


def test_the_one_owner_may_do_anything_and_leaves_no_record(cache, small_tree):
    owner = Rights(Store(cache))
    owner.keep_upload(small_tree)
    owner.record_run(RUN)
    assert owner.may_see_run(RUN, small_tree.digest)
    assert owner.may_delete_run(RUN)
    assert owner.may_delete_graph(small_tree.digest)
    assert not (cache / "owners").exists()


def test_an_upload_and_its_runs_are_their_makers_alone(cache, pair, small_tree):
    (maker, other), digest = pair, small_tree.digest
    maker.keep_upload(small_tree)
    maker.record_run(RUN)
    for rights, allowed in [(Rights(Store(cache), maker.secret), True), (other, False)]:
        assert rights.may_see_graph(digest) == allowed
        assert rights.may_see_run(RUN, digest) == allowed
        assert rights.may_delete_graph(digest) == allowed
        assert rights.may_delete_run(RUN) == allowed
    assert not other.may_see_graph(f"../graphs/{digest}")
    assert not any(maker.secret in path.name for path in cache.rglob("*"))


def test_work_from_the_command_line_stays_hidden_and_undeletable(pair, small_tree):
    student, digest = pair[0], small_tree.digest
    student.store.save_graph(small_tree)
    assert not student.may_see_graph(digest)
    student.keep_upload(small_tree)
    assert student.may_see_graph(digest)
    assert not student.may_see_run(RUN, digest)
    student.record_run(RUN, made=False)
    assert student.may_see_run(RUN, digest)
    assert not student.may_delete_run(RUN)
    assert not student.may_delete_graph(digest)


def test_shared_work_is_nobodys_to_delete(pair, small_tree):
    first, second = pair
    first.record_run(RUN)
    second.record_run(RUN, made=False)
    assert first.may_delete_run(RUN)
    for rights in pair:
        rights.keep_upload(small_tree)
        rights.record_run(RUN)
    assert not any(r.may_delete_run(RUN) or r.may_delete_graph(small_tree.digest) for r in pair)
    first.forget_run(RUN)
    second.record_run(RUN)
    assert second.may_delete_run(RUN)
