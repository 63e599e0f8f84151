from sessionloop.repo.git import additions, discover


def test_a_stray_nul_in_a_patch_hides_no_added_line(repo):
    """Git takes a file for text if its start has none."""
    content = "text\n" * 2000 + "a\0b\nc\0d\n\0\nid one\n"
    first = repo.commit("First", {"log": content})
    second = repo.commit("Second", {"log": content + "id two\n"})
    found, pattern = discover.find(repo.path), rb"id (\w+)"
    assert additions.find_first_commits(found, [second, first], ["log"], pattern) == {"one": first, "two": second}
    assert additions.find_first_writers(found, ["HEAD"], "log", pattern).keys() == {"one", "two"}
