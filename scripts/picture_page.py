"""Makes docs/page.png, the picture of the solution page. It needs Chromium.

.venv/bin/python scripts/picture_page.py
"""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

DEAL, STEP = 617, 11
PICTURE = Path(__file__).parents[1] / "docs" / "page.png"


def main() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "page.html")
        solve = ["solve", str(DEAL), "--format", "html", "--out", str(file)]
        subprocess.run([sys.executable, "-m", "toolkit", *solve], check=True)
        chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        page = playwright.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 1200, "height": 680}, reduced_motion="reduce"
        )
        page.goto(f"{file.as_uri()}#step={STEP}")
        screenshot = Image.open(io.BytesIO(page.screenshot()))
    # A palette keeps the file small.
    screenshot.convert("RGB").quantize(kmeans=2).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
