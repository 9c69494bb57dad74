"""A cell that runs, as a reader uses it."""

from playwright.sync_api import expect

STARTING = 120_000  # ms, for Python or R on a busy machine


class ReadersCell:
    def __init__(self, page, name, language="python"):
        self.page = page
        self.box = page.locator(f"[data-{'r-' if language == 'r' else ''}cell={name}]")
        self.editor, self.result = self.box.locator(".cm-content"), self.box.locator(".result")
        self.status = self.box.get_by_role("status")
        if not self.box.is_visible():
            page.locator(f"[data-tabs^='{name}:'] label").nth(1 if language == "r" else 0).click()

    def button(self, name):
        return self.box.locator(f"button.{name}")

    @property
    def code(self):
        return "\n".join(self.box.locator(".cm-line").all_text_contents())

    def edit(self):
        if not self.editor.count():
            self.button("edit").click()
        self.editor.wait_for()

    def write(self, code):
        self.edit()
        self.editor.fill(code)
        expect(self.box.locator("code")).to_have_js_property("textContent", code)

    def wait(self):
        self.box.locator(".run[aria-disabled=false]").wait_for(timeout=STARTING)

    def run(self, code=None):
        """What it prints, and then its errors."""
        if code is not None:
            self.write(code)
        self.button("run").evaluate("(button) => button.removeAttribute('aria-disabled')")
        self.button("run").click()
        self.wait()
        return "\n".join(self.result.locator("samp").all_text_contents())

    def watch_status(self):
        """From now on, `statuses` in the page lists what the status line has said."""
        self.status.evaluate("""(status) => {
            window.statuses = [];
            const observer = new MutationObserver(() => statuses.push(status.textContent));
            observer.observe(status, { childList: true });
        }""")
