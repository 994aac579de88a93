import os
import subprocess
import sys

import pytest
import torch
from torch.testing import assert_close

from engine.errors import InputError
from engine.geometry.projection import Camera, centre_on
from engine.geometry.space import Space
from engine.geometry.umap_projection import start_umap
from tests.helpers import random_points


@pytest.mark.parametrize("c", [0, 1, 4])
@pytest.mark.parametrize("dim", [1, 2])
def test_a_plane_is_shown_as_it_is(c, dim):
    space, x = Space(c), random_points(dim, 30)
    picture, error = Camera(centre=3, nodes=30).picture(space, x)
    assert error is None
    assert picture[:, 3].abs().max() == 0
    assert_close(space.all_distances(picture), space.all_distances(x))


@pytest.mark.parametrize("c", [0, 1])
def test_a_projection_finds_a_hidden_plane_and_reports_its_loss(c):
    space, turn = Space(c), torch.linalg.qr(random_points(6, 6)).Q
    planar = turn[:, :2] @ random_points(2, 200)
    assert Camera(0, 200).picture(space, planar)[1] == pytest.approx(0, abs=1e-6)

    full = random_points(6, 200)
    picture, error = Camera(0, 200).picture(space, full)
    ratios = (space.all_distances(picture) / space.all_distances(full)).triu(1)
    assert error == pytest.approx((ratios[ratios > 0] - 1).abs().mean().item(), abs=0.02)


def test_a_projection_does_not_jump_when_two_directions_swap():
    x = torch.linalg.qr(random_points(100, 3)).Q.T * 10
    x[:, 0] = 0
    camera = Camera(0, 100)
    before, _ = camera.picture(Space(1.0), x * torch.tensor([[2], [1.01], [0.99]]))
    after, _ = camera.picture(Space(1.0), x * torch.tensor([[2], [0.99], [1.01]]))
    assert (after - before).norm() < 0.1 * before.norm()


def test_umap_refuses_a_tiny_graph():
    with pytest.raises(InputError, match="UMAP takes 5"):
        start_umap(Space(1.0), random_points(3, 4))


def test_two_umaps_at_once_survive_numbas_workqueue_and_keep_clusters_apart(tmp_path):
    program = """
import sys, unittest.mock
for part in ("", ".distances", ".sparse"):  # A minute to compile, and unused on given distances.
    sys.modules[f"pynndescent{part}"] = unittest.mock.MagicMock()
import torch, umap
from engine.geometry.space import Space
from engine.geometry.umap_projection import start_umap
given, fit = [], umap.UMAP.fit_transform
umap.UMAP.fit_transform = lambda self, table: given.append(table) or fit(self, table)
torch.manual_seed(0)
x = torch.randn(4, 60, dtype=torch.float64)
x[0, :30] += 12
for layout in [start_umap(Space(0.1), x) for _ in range(2)]:
    nearest = (Space(1.0).all_distances(layout.result()) + 99 * torch.eye(60)).argmin(dim=1)
    assert ((nearest < 30) == (torch.arange(60) < 30)).all()
assert (given[0] == Space(0.1).all_distances(x).numpy()).all()
"""
    unoptimised = {"NUMBA_OPT": "0", "NUMBA_CACHE_DIR": str(tmp_path)}  # It compiles far sooner.
    environment = os.environ | unoptimised | {"NUMBA_THREADING_LAYER": "workqueue"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


@pytest.mark.parametrize("c", [0, 1, 4])
def test_without_a_node_a_ring_is_centred_on_its_middle(c):
    space, angles = Space(c), torch.arange(12).double() * torch.pi / 6
    ring = 1.5 * torch.stack([angles.cos(), angles.sin()])
    moved = space.translate(torch.tensor([[1.0], [-0.5]]).double(), ring)
    assert centre_on(space, moved, None).norm(dim=0).tolist() == pytest.approx([1.5] * 12, abs=0.05)
