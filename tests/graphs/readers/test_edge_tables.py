import pytest

from engine import InputError
from engine.graphs import graph as graph_module
from engine.graphs.readers import assembly, listing
from engine.graphs.readers.ambiguity import Ambiguous
from tests.graphs.readers.reading import lengths, links, read, told, workbook

PATH, ARCS = {"1-2", "2-3"}, {"1>2", "2>3"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# Directed graph: a.txt\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n", ARCS),
        ("# Undirected graph: a.txt\n1\t2\n2\t3\n", PATH),
        ("# Directed graph (each pair is saved once)\n1\t2\n2\t1\n2\t3\n3\t2\n", PATH),
        ("% asym positive\n% 2 3 3\n1 2\t5 1000 \n2 3\t1 1001 \n", ARCS),
        ("% sym unweighted\n1 2\n2 3 1 1001\n", PATH),
        ("% bip unweighted\n1 1\n2 1\n", {"left 1-right 1", "left 2-right 1"}),
        ("Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,1\n2,3,Directed,1,,1\n", ARCS),
        ("Source;Target;Type\n1;2;Directed\n2;3;Undirected\n", {*ARCS, "3>2"}),
        ("Source,Target,Type\n1,2,friend\n2,3,foe\n", PATH),
        ("1 2 {}\n2 3 {'weight': 1, 'kind': 'a'}\n", PATH),
        (",0,1\n0,a,b\n1,b,c\n2,c,d\n", {"a-b", "b-c", "c-d"}),
        (",boss,worker\n0,1,2\n1,2,3\n", PATH),
        ('"from" "to"\n"1" "2" "1"\n"2" "2" "3"\n', PATH),
        ("start,end,source,target\n5,6,1,2\n7,8,2,3\n", PATH),
        (":START_ID,:END_ID,:TYPE\n1,2,a\n2,3,b\n", PATH),
        ("protein1 protein2 score kind\n1 2 9 a\n2 3 9 b\n", PATH),
        ("source,target\n1,2\nsource,target\n2,3\n", PATH),
        ("Saved in May, 2024\nboss,worker\n1,2\n2,3\n", PATH),
        ("boss,worker,hours,pay\na,b,1,2\nb,c,3,4\n", {"a-b", "b-c"}),
        ("gene1,gene2\ngene3,gene4\n", {"gene1-gene2", "gene3-gene4"}),
        ("a,b\nb,c\nc,1\n1,2\n2,3\n3,4\n", {"a-b", "b-c", "1-c", *PATH, "3-4"}),
        ("a,b,NA\nc,d,1\ne,f,2\n", {"a-b", "c-d", "e-f"}),
        ("1,2,1\n2,3,1\n1,3,1\n", {*PATH, "1-3"}),
        ("source,target,tags\na,b,x;y\nb,c,y;z\n", {"a-b", "b-c"}),
        ("007,7\n7,7.0\n1e3,NA\nNA,007\n", {"007-7", "7-7.0", "1e3-NA", "007-NA"}),
    ],
)
def test_tables_as_they_are_published(text, expected):
    assert links(read(text)) == expected


def test_snap_names_its_columns_in_a_comment():
    graph = read("# FromNodeId\tToNodeId\tSign\n1\t2\t-1\n2\t3\t1\n", sign_column="sign")
    assert (links(graph), graph.signs.tolist()) == (ARCS, [-1, 1])


@pytest.mark.parametrize("top", ["# Nodes: 4 Edges: 3\n", "% sym unweighted\n% 3 4 4\n"])
def test_fewer_rows_than_announced_are_noticed(top):
    assert "may be cut short" in told(read(f"{top}1 2\n2 3\n"))
    assert "cut" not in told(read(f"{top}1 2\n2 3\n3 4\n"))


@pytest.mark.parametrize(
    ("text", "answers", "expected"),
    [
        ("1,likes,2\n2,likes,3\n", {"source_column": 1, "target_column": 3}, PATH),
        ("u,i,start,end\n1,2,5,6\n2,3,7,8\n", {"source_column": "u", "target_column": "i"}, PATH),
        ("# directed or undirected\n1 2\n2 3\n", {"directed": True}, ARCS),
        ("boss,worker\na,b\nb,c\n", {"header": True}, {"a-b", "b-c"}),
        ("0,1\na,b\nb,c\n", {"header": True}, {"a-b", "b-c"}),
        (",x,y,z\na,1,0,0\nb,0,0,0\n", {"file_format": "matrix"}, {"column x-row a"}),
        ("x,y\na,b\nb,c\n", {"header": False}, {"x-y", "a-b", "b-c"}),
        ("0 1 0\n1 0 1\n0 1 0\n", {"file_format": "matrix"}, PATH),
        (workbook(A=[[7, 8]], B=[[1, 2], [2.0, 3]]), {"sheet": "B"}, PATH),
    ],
    ids=range(9),
)
def test_an_ambiguous_file_asks_and_takes_the_answer(text, answers, expected):
    given = {}
    for option, value in answers.items():
        with pytest.raises(Ambiguous, match=f"--{option.replace('_', '-')}") as asked:
            read(text, **given)
        assert asked.value.option == option
        assert {value, f"column {value}"} & set(asked.value.choices)
        given[option] = value
    assert links(read(text, **given)) == expected


def test_a_workbook_with_sheets_for_edges_and_nodes():
    book = workbook(
        About=[["Notes"]],
        Nodes=[["Id", "Class"], [1, "a"], [2, "b"], ["007", "a"]],
        Edges=[["Friends"], [], [None, "Source", "Target"], [None, 1, 2], [None, 2, "007"]],
    )
    graph = read(book, nodes=book)
    assert (links(graph), graph.labels) == ({"1-2", "007-2"}, ("a", "b", "a"))


def test_overrides():
    text = "Source,Target,Type\n1,2,Undirected\n2,3,Undirected\n"
    assert links(read(text, directed=True)) == ARCS
    assert links(read(text, directed=True, source_column="target")) == {"2>1", "3>2"}
    assert links(read("a;x,b\nb,c;y\n", separator="comma")) == {"a;x-b", "b-c;y"}


def test_weights_are_lengths_only_on_request():
    text = "from;to;km\na;b;1,5\nb;a;0,5\nb;c;2\nc;d;8\nd;d;\n"
    assert read(text).lengths is None
    assert "Edge columns: 'km'" in told(read(text))
    assert lengths(read(text, length_column="km")) == {"a-b": 0.25, "b-c": 1, "c-d": 4}


def test_signs_make_a_graph_directed_and_unsigned_rows_are_dropped():
    text = "from,to,vote\na,b,+3\nb,c,-\nc,d,0\nd,e,negative\n"
    graph = read(text, sign_column="vote")
    assert (links(graph), graph.signs.tolist()) == ({"a>b", "b>c", "d>e"}, [1, -1, -1])
    assert "sign is 0 or missing: 1" in told(graph)
    assert read(text, sign_column="vote", directed=False).signs is None
    assert links(read("# undirected\na,b,-1\n", sign_column=3)) == {"a>b", "b>a"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length_column": "km"}, "not negative, but the edge from 'b' to 'c' has -2"),
        ({"length_column": "note"}, "'note' of the edge from 'a' to 'b' is 'far'"),
        ({"length_column": "miles"}, "There are 'km', 'note'"),
        ({"file_format": "pickle"}, "must be one of 'edges'"),
        ({"sheet": "A"}, "--sheet does not apply"),
        ({"lenght": "km"}, "no reading option"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        read("from,to,km,note\na,b,1,far\nb,c,-2,near\n", **options)


def test_limits_count_distinct_edges(monkeypatch):
    for module in (assembly, graph_module):
        monkeypatch.setattr(module, "MAX_EDGES", 2)
    monkeypatch.setattr(listing, "MAX_NODES", 4)
    graph = read("1 2 3\n2 1 1\n2 3 1\n3 2 9\n", length_column=3)
    assert lengths(graph) == {"1-2": 1, "2-3": 1}
    with pytest.raises(InputError, match="2 edges; this one has 3 and 3"):
        read("1 2\n2 3\n3 1\n")
    with pytest.raises(InputError, match="more nodes than the limit"):
        read("1 2\n3 4\n5 1\n")


@pytest.mark.parametrize(
    "text",
    [
        "id,parent\n1,\n2,1\n3,2\n",
        "Title\tv2\nUnique ID\tParent ID\tTier 1\tTier 2\n3\t2\ta\tb\n2\t1\ta\n1\t1\n",
        "tax_id|parent_tax_id\n1|NULL\n2|1\n3|2\n",
        ",id,parent_id\n0,1,\n1,2,1.0\n2,3,2.0\n",
        "id;parent\n2;1\n1;-1\n3;2\n",
        "child,parent\n3,2\n2,1\n",
        "parent,child\n2,3\n1,2\n",
    ],
)
def test_taxonomies_run_down_from_their_root(text):
    graph = read(text)
    assert (links(graph), graph.names[graph.root]) == (ARCS, "1")


def test_a_parent_without_a_row_is_pointed_out():
    assert "Check: Ids that only an edge mentions became nodes: '9'" in told(read("id,parent\n1,9"))


def test_a_forest_of_named_kinds():
    graph = read("id,parent,name\n1,,Lone\n2,,Pair\n3,2,Other\nNA,,Top\n5,NA,Other\n6,5,Leaf\n")
    assert links(graph) == {"Pair>Other", "Top>Other (5)", "Other (5)>Leaf"}
    assert (graph.nodes, graph.names[graph.root]) == (6, "Top")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", {"a-b", "b-c"}),
        ("Flows\nfrom/to;c;a;b\na;;;0,5\nb;2;;\nc;;;\n", {"a>b", "b>c"}),
        ('"a x" "b" "c"\n"a x" 1 2 0\n"b" 0 0 2\n"c" 0 0 0\n', {"a x>b", "b>c"}),
        ('"","a.x","b"\n"a x",0,1\n"b",1,0\n', {"a x-b"}),
        (",A,B,C\na,NA,1,0\nb,1,NA,1\nc,0,1,NA\n", {"a-b", "b-c"}),
        (",1,2,3\n1,0,1,0\n2,1,0,1\n3,0,1,0\n", PATH),
        ("0 1 0 0 0\n1 0 1 0 0\n0 1 0 0 0\n0 0 0 0 0\n0 0 0 0 0\n", PATH),
        ("a,b,c,d,e\n0,1,0,0,0\n0,0,0,0,1\n" + "0,0,0,0,0\n" * 3, {"a>b", "b>e"}),
    ],
)
def test_matrices(text, expected):
    assert links(read(text)) == expected


def test_a_matrix_of_two_kinds_of_node():
    graph = read(",x,y,z\na,1,0,2\nb,0,0,4\n", file_format="matrix", length_column="weight")
    assert lengths(graph) == {"column x-row a": 0.5, "column z-row a": 1, "column z-row b": 2}


@pytest.mark.parametrize("end", ["", "c,0,1"])
def test_a_cut_matrix(end):
    with pytest.raises(InputError, match="cut short"):
        read(f",a,b,c\na,0,1,0\nb,1,0,1\n{end}")
