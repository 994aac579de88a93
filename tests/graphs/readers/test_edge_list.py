import pytest

from engine import InputError, load_graph

EDGES = [
    ("007", "NA"),
    ("NA", "1e3"),
    ("1e3", "Zoë Müller"),
    ("007", "crème brûlée"),
    ("#tag", "NA"),
]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "edges.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return load_graph(path)

    return read


def named_edges(graph):
    return {frozenset(graph.names[end] for end in edge) for edge in graph.edges}


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize(
    "top",
    [
        "",
        "source{0}target\n",
        "FROM{0}TO\n",
        "My graph, 2024\n\nNode 1{0}Node 2\n",
        "# a comment\n",
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n\n"])
def test_the_same_table_saved_in_other_ways(read, separator, top, ending):
    text = top.format(separator) + "\n".join(map(separator.join, EDGES))
    assert named_edges(read(text.replace("\n", ending))) == set(map(frozenset, EDGES))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert named_edges(read("\n".join(map(",".join, EDGES)), encoding)) == set(
        map(frozenset, EDGES)
    )


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n2   3\n",
        "%sym\n#FromNodeId\tToNodeId\n1\t2\n2\t3\n",
        "A title\nboss,worker\n1,2\n2,3\n,\n",
        "1 2 0.5\n2 3 1\n",
        "1;2;0,5\n2;3;1,5\n",
        "id,Source,Target,Type\n7,1,2,Undirected\n8,2,3,Undirected\n",
        ",1,2\n,2,3\n",
        '"1","2"\n"2","3"\n2,1\n3,3\n',
    ],
)
def test_numbered_nodes(read, text):
    assert named_edges(read(text)) == {frozenset("12"), frozenset("23")}


def test_a_guessed_encoding_is_named_since_it_may_be_wrong(read):
    graph = read("\n".join(map(",".join, EDGES)), "cp1252")
    assert len(graph.edges) == len(EDGES)
    assert "save it as UTF-8" in graph.notes[-1]


@pytest.mark.parametrize("name", ["Navi 👨‍🔧 ✅", "猫", "Рабу", "é", "=1+1 <b> ½"])
def test_utf8_is_never_taken_for_another_encoding(read, name):
    assert read(f"{name},a\na,b\n").names[0] == name


def test_nodes_that_look_like_a_header_are_kept(read):
    assert len(read("node1,node2\nnode2,node3\n").edges) == 2
    assert len(read("root,1\n1,2\n1,3\n").edges) == 3


def test_a_lone_first_edge_can_be_told_from_a_header(read):
    assert len(read("source,target\nx,y\nann,bo\nbo,cy\n").edges) == 3
    assert "may be a header" in read("x,y\nann,bo\ncy,di\n").remarks[-1]


def test_what_is_dropped_is_reported(read):
    notes = " ".join(read("a,b,1\nb,a,2\nb,b,3\nc,d,1\n").notes)
    assert all(words in notes for words in ("'column 3'", "Loops: 1", "direction: 1", "2 comp"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a\nb\n", "no rows of two columns"),
        (bytes(range(256)) * 4, "not a text file"),
        ("a,b\nb,c\nc\n", "Line 3"),
        ("a,b\nb,c,d\n", "Line 2"),
        ("a,b\n,c\n", "Line 2"),
        ('a,b\n"b,c\nc,d\n', "not a table"),
        ("0,1,1,0\n1,0,0,1\n", "4 columns"),
        ("boss,worker\nann,bo\nbo,cy\n", "may be a header"),
        ("a,a\n", "no edge"),
        ("source,target\n", "no edge"),
    ],
)
def test_bad_files(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        load_graph(tmp_path)


def test_direction_is_kept_on_request(tmp_path):
    path = tmp_path / "arcs.csv"
    path.write_text("source,target\na,b\nb,a\nc,b\nc,b\n")
    graph = load_graph(path, directed=True)
    assert graph.arcs.tolist() == [[0, 1], [1, 0], [2, 1]]
    assert "Repeats of an arc: 1" in graph.notes[-1]
    assert not load_graph(path).directed


@pytest.mark.parametrize("header", ["target,source", "ToNodeId,FromNodeId", "dst,src"])
def test_a_header_says_which_way_the_arcs_run(tmp_path, header):
    path = tmp_path / "arcs.csv"
    path.write_text(f"{header}\nb,a\nb,c\n")
    graph = load_graph(path, directed=True)
    assert [graph.names[a] + graph.names[b] for a, b in graph.arcs] == ["ab", "cb"]
