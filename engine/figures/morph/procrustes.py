"""Turning and mirroring pictures, so that one can be eased into the next."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes

Picture = NDArray[np.float64]
"""`(nodes, 2)` normal coordinates, centred as a snapshot's are."""


def aligned(pictures: Sequence[Picture], guides: Sequence[bool]) -> list[Picture]:
    """Each turned or mirrored about the centre to lie closest to the last guide before it.

    That is an isometry at every curvature. The sizes of the pictures make no difference to it.
    """
    turned, guide = [], None
    for picture, guides_others in zip(pictures, guides, strict=True):
        if guide is not None:
            picture = picture @ orthogonal_procrustes(picture, guide)[0]
        guide = picture if guides_others else guide
        turned.append(picture)
    return turned
