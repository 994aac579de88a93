"""The catalogue's entries, in the order of menus: built in, trees, flights, papers, web, people."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.graphs import generators
from engine.graphs.datasets import (
    bundled,
    geom_gcn,
    hgcn,
    musae,
    pair_lists,
    planetoid,
    sparse_archive,
)
from engine.graphs.graph import Graph


@dataclass(frozen=True)
class Size:
    name: str
    default: int
    least: int
    most: int


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    credit: str
    build: Callable[..., Graph]
    """Takes the graph's name, then its sizes, then its files by their keys."""
    sizes: tuple[Size, ...] = ()
    folder: str | None = None
    """The table of `files.toml` that lists its files."""


_MICROSCOPE = 'After "Hyperbolic Graph Neural Networks Under the Microscope"'
_HGCN = "Chami, Ying, Ré and Leskovec 2019"
_STRUC2VEC = "Ribeiro, Saverese and Figueiredo 2017"
_CORA = "McCallum et al. 2000; Sen et al. 2008"
_CITESEER = "Giles et al. 1998; Sen et al. 2008"
_PLANETOID = "packaged by Yang, Cohen and Salakhutdinov 2016"
_WEBKB = "The CMU WebKB project; packaged by Pei et al. 2020"

CATALOGUE = {
    "tree": Entry(
        "Tree",
        "A balanced tree. Its nodes multiply faster than the plane has room for.",
        _MICROSCOPE,
        lambda name, branching, depth: generators.tree(name, [branching] * depth),
        (Size("branching", 5, 2, 20), Size("depth", 4, 2, 12)),
    ),
    "grid": Entry(
        "Grid",
        "A square lattice, which is flat by nature.",
        _MICROSCOPE,
        generators.grid,
        (Size("rows", 28, 3, 300), Size("columns", 28, 3, 300)),
    ),
    "wide-tree": Entry(
        "Wide tree",
        "Many binary trees under one root, so that every depth has plenty of nodes.",
        _MICROSCOPE,
        lambda name, branches, depth: generators.tree(name, [branches] + [2] * (depth - 1)),
        (Size("branches", 100, 2, 1000), Size("depth", 4, 2, 10)),
    ),
    "tree1111": Entry(
        "Tree1111",
        "A tree with ten children a node, whose 1,000 features are pure noise.",
        "After Katsman and Gilbert 2025",
        generators.tree1111,
    ),
    "digraph": Entry(
        "Signed digraph",
        "Communities whose members mostly point to the popular among their own, for or against.",
        "Generated, after the homophily and preferential attachment that D-HYPR models",
        generators.digraph,
        (Size("nodes", 300, 40, 20_000), Size("communities", 4, 2, 8)),
    ),
    "karate": Entry(
        "Karate club",
        "Friendships in a club that split in two.",
        "Zachary 1977",
        bundled.karate,
    ),
    "mammals": Entry(
        "Mammals",
        "WordNet's named kinds of mammal, each linked to the kind above it.",
        "WordNet 3.0, Princeton University (Miller 1995)",
        bundled.mammals,
    ),
    "wordnet-mammals": Entry(
        "Mammals, directed",
        "Nickel and Kiela's WordNet mammals, each pointing to the kind above it.",
        "WordNet, Princeton University (Miller 1995); subtree by Nickel and Kiela 2017",
        pair_lists.hierarchy,
        folder="wordnet_mammals",
    ),
    "disease": Entry(
        "Disease",
        "A simulated outbreak: who infected whom.",
        _HGCN,
        hgcn.disease,
        folder="disease_lp",
    ),
    "disease-nc": Entry(
        "Disease NC",
        "A smaller simulated outbreak, made for node classification.",
        _HGCN,
        hgcn.disease,
        folder="disease_nc",
    ),
    "airport": Entry(
        "Airport",
        "Airline routes. The class is the country's population, and GDP, one of the four features,"
        " nearly gives it away.",
        f"OpenFlights; graph, features and labels by {_HGCN}",
        hgcn.airport,
        folder="airport",
    ),
    "brazil-airports": Entry(
        "Airports of Brazil",
        "Flights between the airports of Brazil, classed by quartile of activity.",
        _STRUC2VEC,
        pair_lists.airports,
        folder="brazil_airports",
    ),
    "europe-airports": Entry(
        "Airports of Europe",
        "Flights between the airports of Europe, classed by quartile of activity.",
        _STRUC2VEC,
        pair_lists.airports,
        folder="europe_airports",
    ),
    "usa-airports": Entry(
        "Airports of the USA",
        "Flights between the airports of the USA, classed by quartile of activity.",
        _STRUC2VEC,
        pair_lists.airports,
        folder="usa_airports",
    ),
    "air": Entry(
        "Air traffic control",
        "Preferred routes between US airports and service centres.",
        "US FAA, through the Ma'ayan lab and KONECT",
        pair_lists.directed,
        folder="air",
    ),
    "cora": Entry(
        "Cora",
        "Citations among machine-learning papers in seven topics, with their words.",
        f"{_CORA}; {_PLANETOID}",
        planetoid.citations,
        folder="cora",
    ),
    "cora-directed": Entry(
        "Cora, directed",
        "Cora's citations alone, with D-HYPR's ten folds. As there, an arc runs from the cited "
        "paper to the citing one.",
        f"{_CORA}; folds by Zhou et al. 2022",
        pair_lists.folded,
        folder="cora_directed",
    ),
    "cora-ml": Entry(
        "Cora-ML",
        "Another extract of Cora, directed, with named topics and weighted words.",
        "McCallum et al. 2000; extracted by Bojchevski and Günnemann 2018",
        sparse_archive.citations,
        folder="cora_ml",
    ),
    "citeseer": Entry(
        "Citeseer",
        "Citations among computer-science papers in six fields, with their words.",
        f"{_CITESEER}; {_PLANETOID}",
        planetoid.citations,
        folder="citeseer",
    ),
    "citeseer-directed": Entry(
        "Citeseer, directed",
        "Citeseer with the direction of its citations and the names of its fields.",
        f"{_CITESEER}; the copy of Tong et al. 2020",
        sparse_archive.citations,
        folder="citeseer_directed",
    ),
    "pubmed": Entry(
        "Pubmed",
        "Citations among papers on diabetes in three classes, with weighted words.",
        f"Namata et al. 2012; Sen et al. 2008; {_PLANETOID}",
        planetoid.citations,
        folder="pubmed",
    ),
    "dblp": Entry(
        "DBLP",
        "Citations among publications in the DBLP bibliography.",
        "DBLP (Ley 2002), through KONECT",
        pair_lists.directed,
        folder="dblp",
    ),
    "cornell": Entry(
        "Web pages: Cornell",
        "Links among computer-science pages at Cornell, with their words, in five classes.",
        _WEBKB,
        geom_gcn.web_pages,
        folder="cornell",
    ),
    "texas": Entry(
        "Web pages: Texas",
        "Links among computer-science pages at Texas, with their words, in five classes.",
        _WEBKB,
        geom_gcn.web_pages,
        folder="texas",
    ),
    "wisconsin": Entry(
        "Web pages: Wisconsin",
        "Links among computer-science pages at Wisconsin, with their words, in five classes.",
        _WEBKB,
        geom_gcn.web_pages,
        folder="wisconsin",
    ),
    "actor": Entry(
        "Wikipedia: Actor",
        "Actors named on each other's Wikipedia pages, with keywords, in five classes.",
        "Tang et al. 2009; labels by Pei et al. 2020",
        geom_gcn.actors,
        folder="actor",
    ),
    "chameleon": Entry(
        "Wikipedia: Chameleon",
        "Linked Wikipedia pages on chameleons. The classes are not published ones: they are "
        "quintiles of monthly traffic, derived here.",
        "Rozemberczki, Allen and Sarkar 2021",
        musae.wikipedia_pages,
        folder="chameleon",
    ),
    "wiki": Entry(
        "Wikipedia: elections",
        "Votes for and against candidates for administrator, as signed arcs.",
        "Leskovec, Huttenlocher and Kleinberg 2010 (SNAP)",
        pair_lists.votes,
        folder="wiki",
    ),
    "blog": Entry(
        "Political blogs",
        "Links among US political blogs in 2004, each leaning left or right.",
        "Adamic and Glance 2005, through KONECT",
        pair_lists.directed,
        folder="blog",
    ),
    "survey": Entry(
        "Friendship survey",
        "The friends that school students named in a survey.",
        "Add Health 1994/95 (Moody 2001), through KONECT",
        pair_lists.directed,
        folder="survey",
    ),
}
