"""Writes crates/figures/fonts: Arimo, cut down to the scripts and signs that figures use.

Usage: fonts.py FOLDER

The folder holds Arimo-Regular.ttf and Arimo-Bold.ttf, as Debian's fonts-croscore has them. Needs fonttools.
"""

import sys
from pathlib import Path

from fontTools import subset

FONTS = Path(__file__).parent.parent / "crates" / "figures" / "fonts"
# Latin with its accents, Greek, Cyrillic, Vietnamese, and punctuation to mathematics.
LETTERS = "20-17F,1A0-1B0,218-21B,384-3CE,3D1,3D5,400-45F,490-491,1EA0-1EF9,2010-22FF"

for name in ("Arimo-Regular.ttf", "Arimo-Bold.ttf"):
    options = [
        "--no-hinting",
        "--layout-features=",
        "--notdef-outline",
        "--name-IDs=0,1,2,4,6,13,14",
    ]
    subset.main(
        [
            str(Path(sys.argv[1]) / name),
            f"--unicodes={LETTERS}",
            f"--output-file={FONTS / name}",
            *options,
        ]
    )
