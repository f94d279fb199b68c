import pytest

from riskbench import InputError
from riskbench.config.tree import MAX_BYTES, parse_yaml, read_yaml, tree_of


def test_values_stay_text_and_keep_their_lines():
    tree = parse_yaml("a: no\nb:\n  - 010\n  - 1e-5\nc: ~\nd: ''\n")
    assert tree.plain() == {"a": "no", "b": ["010", "1e-5"], "c": None, "d": ""}
    assert tree.child("b").child(1).line == 4


def test_aliases_and_merge_keys_are_expanded():
    tree = parse_yaml("a: &x {p: 1, q: 2}\nb: {<<: *x, q: 3}")
    assert tree.plain()["b"] == {"p": "1", "q": "3"}


def test_overlay_merges_mappings_replaces_lists_and_removes_nulls():
    base = tree_of({"a": {"x": 1, "y": 2}, "b": [1, 2], "c": 3})
    changed = base.overlaid(parse_yaml("a: {y: 5}\nb: [9]\nc: null"))
    assert changed.plain() == {"a": {"x": "1", "y": "5"}, "b": ["9"]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_from_windows_read_alike(tmp_path, encoding):
    (tmp_path / "a.yaml").write_bytes("a: −1\r\nb: é\r\n".encode(encoding))
    assert read_yaml(tmp_path / "a.yaml").plain() == {"a": "−1", "b": "é"}


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{i}: &a{i} [{f'*a{i - 1}, ' * 9}]\n" for i in range(1, 12))
ALIAS_TOWER = "a0: &a0 [x]\n" + "".join(f"a{i}: &a{i} [*a{i - 1}]\n" for i in range(1, 99))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: 2\na: 3", "line 3: 'a' is also on line 1"),
        ("a: !!python/object/apply:os.getcwd []", "line 1: the tag .* is not allowed"),
        ("a: [1, 2\nb: 3", "line 2: this is not valid YAML"),
        ("a:\n\tb: 1", "Indent with spaces"),
        ("a: 1\nb:\xa02\nc: 3", "line 2: .* found a no-break space"),
        ("a: &x [*x]", "refers to no finished &x"),
        ("a: 1\n---\nb: 2", "expected one YAML document, found 2"),
        ("# nothing", "found none"),
        ("[" * 40 + "]" * 40, "nested at most 30 deep"),
        ("[" * 500_000, "nest"),
        (LAUGHS, "with aliases expanded"),
        (ALIAS_TOWER, "nested at most 30 deep"),
        ("{[1]: 2}", "a key must be text"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_yaml_is_refused_with_its_place(text, message):
    with pytest.raises(InputError, match=message):
        parse_yaml(text)


def test_a_huge_file_is_refused_unread(tmp_path):
    (tmp_path / "a.yaml").write_text("#" * (MAX_BYTES + 1))
    with pytest.raises(InputError, match="at most 2,000,000 bytes"):
        read_yaml(tmp_path / "a.yaml")
