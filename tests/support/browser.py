"""A reader of a club's pages, in headless Chromium. PACELINE_SHOTS names a folder for pictures."""
import os
import pathlib
import subprocess
import time
from typing import Any, Callable

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

import npm
from programs import PASSWORD, wait_until

WIDTHS = {"phone": 390, "desktop": 1200}
SAME_PRESS_S = 0.75  # within this, the pages take a second press on one spot for a double click

FIND = """
const [selector, words] = arguments;
if (document.querySelector('[aria-busy]')) return null;
const all = [...(document.querySelector('dialog[open]') || document).querySelectorAll(selector)]
  .filter(one => one.checkVisibility() && one.ariaDisabled !== 'true');
return all.find(one => one.textContent === words || one.ariaLabel === words)
  || all.find(one => one.tagName !== 'BUTTON' && one.textContent.includes(words));"""
AXE = """axe.run().then(({violations}) => arguments[0](violations.map(({id, nodes}) =>
  `${id}: ${nodes.map(node => node.html + node.failureSummary).slice(0, 3)}`)))"""


class Browser:
    def __init__(self, folder: pathlib.Path) -> None:
        options = webdriver.ChromeOptions()
        for flag in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--lang=en-GB",
                     "--no-proxy-server", f"--user-data-dir={folder}/profile"):
            options.add_argument(flag)
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.folder, self.site, self.device, self.pressed_s = folder, "", "phone", 0.0
        self.send("Browser.setDownloadBehavior", behavior="allow",
                  downloadPath=str(folder / "downloads"))
        self.send("Browser.grantPermissions",
                  permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
        self.send("Emulation.setLocaleOverride", locale="en-GB")
        self.resize("phone")

    def send(self, method: str, **params: Any) -> Any:
        return self.driver.execute_cdp_cmd(method, params)

    def evaluate(self, expression: str, *arguments: Any) -> Any:
        return self.driver.execute_script(f"return {expression}", *arguments)

    def resize(self, device: str, height: int = 844) -> None:
        self.device = device
        self.send("Emulation.setDeviceMetricsOverride", width=WIDTHS[device], height=height,
                  deviceScaleFactor=1, mobile=False)

    def until(self, attempt: Callable[[], Any], what: str) -> Any:
        """A page may be replaced at any moment, and what was found on it with it."""
        def patiently() -> Any:
            try:
                return attempt()
            except WebDriverException:
                return None
        try:
            return wait_until(patiently, what)
        except AssertionError as failure:
            raise AssertionError(f"{failure}; the page says {self.text()!r}") from None

    def open(self, route: str = "", server_url: str = "") -> None:
        """The server is the last one named."""
        self.site = "http" + server_url.removeprefix("ws") if server_url else self.site
        self.driver.get(self.site + route)

    def log_in(self, server_url: str, name: str) -> None:
        self.open("#login", server_url)
        self.submit("Log in", name=name, password=PASSWORD)
        self.wait_for("Your next races")

    def log_out(self) -> None:
        self.follow("Account")
        self.press("Log out")
        self.wait_for("You are logged out")

    def text(self) -> str:
        return self.evaluate("document.body.innerText")

    def wait_for(self, words: str) -> str:
        """On the page that was last asked for."""
        shown = "document.querySelector('[aria-busy]') ? '' : document.body.innerText"
        return self.until(lambda: words in (text := self.evaluate(shown)) and text, words)

    def wait_until_gone(self, words: str) -> None:
        self.until(lambda: words not in self.text(), f"{words} to go")

    def find(self, selector: str, words: str) -> Any:
        """A button by its whole words or its label; anything else, by a part of them too."""
        return self.until(lambda: self.driver.execute_script(FIND, selector, words),
                          f"the {selector} {words}")

    def _click(self, selector: str, words: str) -> None:
        def click() -> bool:
            if found := self.driver.execute_script(FIND, selector, words):
                self.evaluate("arguments[0].scrollIntoView({block: 'center'})", found)
                found.click()
            return bool(found)
        self.until(click, f"the {selector} {words}")

    def follow(self, words: str) -> None:
        self._click("a", words)

    def unfold(self, words: str) -> None:
        self._click("summary", words)

    def _pause_as_a_person_does(self) -> None:
        time.sleep(max(self.pressed_s + SAME_PRESS_S - time.monotonic(), 0))

    def press(self, words: str) -> None:
        self._pause_as_a_person_does()
        self._click("button", words)
        self.pressed_s = time.monotonic()

    def press_twice(self, words: str, apart_s: float, is_double_click: bool) -> None:
        """On one spot, whatever is there by then. Two taps of a finger are no double click."""
        self._pause_as_a_person_does()
        box = self.evaluate("arguments[0].scrollIntoView({block: 'center'}), "
                            "arguments[0].getBoundingClientRect().toJSON()",
                            self.find("button", words))
        for count in 1, 1 + is_double_click:
            for kind in "mousePressed", "mouseReleased":
                self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=count,
                          x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)
            self.pressed_s = time.monotonic()
            time.sleep(apart_s)

    def answer(self, words: str) -> str:
        """Gives the question."""
        shown = "document.querySelector('dialog[open]')?.innerText"
        question = self.until(lambda: self.evaluate(shown), "a question")
        self.press(words)
        return question

    def field(self, button: str, name: str) -> Any:
        return self.evaluate("arguments[0].form", self.find("button", button)) \
            .find_element(By.NAME, name)

    def fill(self, button: str, /, **values: Any) -> None:
        """The form that has this button. A list is set by the words that it shows."""
        for name, value in values.items():
            field = self.field(button, name)
            kind = field.get_attribute("type")
            self.evaluate("arguments[0].scrollIntoView({block: 'center'})", field)
            if kind == "select-one":
                Select(field).select_by_visible_text(value)
            elif kind == "checkbox":
                if field.is_selected() != value:
                    field.click()
            elif kind in ("datetime-local", "color"):  # their pickers are the system's
                self.evaluate("arguments[0].value = arguments[1]", field, value)
            else:
                field.clear()
                field.send_keys(str(value))

    def submit(self, button: str, /, **values: Any) -> None:
        self.fill(button, **values)
        self.press(button)

    def rows(self, label: str) -> list[list[str]]:
        """Of the table that a screen reader calls so."""
        return self.evaluate(
            "[...document.querySelector(`[aria-label='${arguments[0]}'] tbody`).rows]"
            ".map(row => [...row.cells].map(cell => cell.textContent))", label)

    def clipboard(self) -> str:
        return self.evaluate("navigator.clipboard.readText()")

    def scan_qr_code(self) -> str:
        """As a phone's camera sees it."""
        picture, code = self.folder / "qr.png", self.find("svg.qr", "")
        self.evaluate("arguments[0].scrollIntoView({block: 'center'})", code)
        self.driver.save_screenshot(str(picture))
        return subprocess.run(["zbarimg", "--nodbus", "--quiet", "--raw", picture], check=True,
                              capture_output=True, text=True).stdout.splitlines()[0]

    def downloaded(self, pattern: str) -> pathlib.Path:
        return wait_until(lambda: [path for path in (self.folder / "downloads").glob(pattern)
                                   if path.stat().st_size], pattern)[0]

    def check_looks(self, name: str) -> None:
        """It fits, and axe-core finds no fault: on a phone and a desktop, light and dark."""
        self.wait_for("")
        if self.evaluate("typeof axe") == "undefined":
            self.driver.execute_script(
                (npm.package("axe-core", "4.14.1") / "axe.min.js").read_text())
        usual = self.device
        for device, scheme in ("phone", "dark"), ("desktop", "dark"), ("desktop", "light"), \
                ("phone", "light"):
            self.resize(device)
            self.send("Emulation.setEmulatedMedia",
                      features=[{"name": "prefers-color-scheme", "value": scheme}])
            assert self.evaluate("document.documentElement.scrollWidth") <= WIDTHS[device]
            faults = self.driver.execute_async_script(AXE)
            assert not faults, f"{name}, {device}, {scheme}: {faults}"
            if folder := os.environ.get("PACELINE_SHOTS"):
                self.resize(device, self.evaluate("document.documentElement.scrollHeight"))
                self.driver.save_screenshot(f"{folder}/{device}-{scheme}-{name}.png")
        self.resize(usual)

    def errors(self) -> list[str]:
        """The page's own. A request that was refused is none."""
        return [line["message"] for line in self.driver.get_log("browser")
                if line["source"] != "network" and line["level"] == "SEVERE"]
