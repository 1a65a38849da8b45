"""A chapter in real JupyterLab, in headless Chromium."""

import pytest

from tools import browsers, notebooks

pytestmark = pytest.mark.extended


def test_run_all_then_moving_a_control_changes_the_output():
    from playwright.sync_api import expect

    with browsers.jupyter_lab(notebooks.chapters([3])[0]) as address, browsers.browser_page() as page:
        browsers.run_all_cells(page, address)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        expect(page.locator("mjx-merror")).to_have_count(0)

        cell = page.locator(".jp-CodeCell", has=page.locator(".widget-slider")).first
        screen, handle = cell.locator(".widget-html-content"), cell.get_by_role("slider").first
        before = screen.inner_html()
        expect(cell.locator(".jp-RenderedImage")).to_have_count(0)  # the still gives way to the live view
        at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        handle.press("ArrowLeft" if at_top else "ArrowRight")
        page.wait_for_function(
            "([screen, old]) => screen.innerHTML != old", arg=[screen.element_handle(), before]
        )
        expect(screen.locator("img, table").first).to_be_visible()  # a new view, not an error message
