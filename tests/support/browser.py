"""Headless Chromium on a club's pages. PACELINE_SHOTS names a folder for pictures of them."""
import os
import pathlib
from typing import Any

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from programs import wait_until

WIDTHS = {"phone": 390, "desktop": 1200}


class Browser:
    def __init__(self, folder: pathlib.Path) -> None:
        options = webdriver.ChromeOptions()
        for flag in ("--headless=new", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                     "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                     "--no-proxy-server", f"--user-data-dir={folder}/browser"):
            options.add_argument(flag)
        options.ignore_local_proxy_environment_variables()
        self.driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)

    def _once(self, attempt: Any, what: str) -> Any:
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

    def text(self) -> str:
        return self.driver.execute_script("return document.body.innerText")

    def wait_for(self, words: str) -> str:
        return self._once(lambda: words in (text := self.text()) and text, words)

    def wait_for_question(self) -> Any:
        return self._once(lambda: self.driver.switch_to.alert, "a question")

    def follow(self, words: str) -> None:
        self._once(lambda: self.driver.find_element(By.PARTIAL_LINK_TEXT, words).click() or True,
                   f"the link {words}")

    def submit(self, button: str, **values: Any) -> Any:
        """Gives the form, for `wait_until_gone`."""
        form = self._once(lambda: self.driver.find_element(By.XPATH, f"//form[button='{button}']"),
                          f"the form {button}")
        for name, value in values.items():
            field = form.find_element(By.NAME, name)
            if field.get_attribute("type") == "file":
                field.send_keys(str(value))
            else:
                self.driver.execute_script("arguments[0].value = arguments[1]", field, str(value))
        form.find_element(By.TAG_NAME, "button").click()
        return form

    def submit_and_leave(self, button: str, **values: Any) -> None:
        form = self.submit(button, **values)
        self._once(lambda: form not in self.driver.find_elements(By.TAG_NAME, "form"),
                   f"a new page after {button}")

    def rows(self) -> list[list[str]]:
        return self.driver.execute_script(
            "return [...document.querySelector('table').rows].slice(1)"
            ".map(row => [...row.cells].map(cell => cell.textContent))")

    def check_fits(self, name: str) -> None:
        for device, width in WIDTHS.items():
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
                "width": width, "height": 1000, "deviceScaleFactor": 1, "mobile": False})
            assert self.driver.execute_script("return document.body.scrollWidth") <= width
            if folder := os.environ.get("PACELINE_SHOTS"):
                height = self.driver.execute_script("return document.body.scrollHeight")
                self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
                    "width": width, "height": height, "deviceScaleFactor": 1, "mobile": False})
                self.driver.save_screenshot(f"{folder}/{device}-{name}.png")
