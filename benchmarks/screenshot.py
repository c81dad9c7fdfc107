"""Take the README's picture of the page: python benchmarks/screenshot.py"""

import io
import shutil
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright
from serving import served

ROOT = Path(__file__).parent.parent

with served() as (client, _), sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1180, "height": 900}, device_scale_factor=1.5)
    page.goto(str(client.base_url))
    page.get_by_label("Text", exact=True).fill((ROOT / "data/article.txt").read_text(encoding="utf-8"))
    page.get_by_role("button", name="Summarize").click()
    page.locator("[data-sentence]").last.click()
    page.locator(".esr-text [data-action=pin]:visible").last.click()
    page.locator(".esr-summary [aria-pressed=true]").wait_for()
    page.locator("[data-sentence]").last.click()
    page.evaluate("document.activeElement.blur(); document.querySelector('textarea').scrollTop = 0; scrollTo(0, 0)")
    page.locator(".esr-sentence").nth(1).hover()
    page.locator("#status").wait_for(state="hidden")
    box = page.locator(".esr").bounding_box()
    shot = page.screenshot(
        full_page=True, clip={"x": 0, "y": 0, "width": 1180, "height": box["y"] + box["height"] + 14}
    )

(folder := ROOT / "docs/images").mkdir(exist_ok=True)
Image.open(io.BytesIO(shot)).convert("RGB").quantize(256, dither=Image.Dither.NONE).save(
    folder / "page.png", optimize=True
)
