# SPDX-License-Identifier: GPL-2.0-only
"""Runs tests of a page in headless Chromium, and prints TAP."""
import json
import os
import pathlib
import shutil
import sys
import tempfile
import traceback

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run',
         '--disable-background-networking', '--disable-component-update', '--disable-sync',
         '--disable-dev-shm-usage', '--host-resolver-rules=MAP * ~NOTFOUND']
PATIENCE = 120


def expect(got, wanted):
    assert got == wanted, f'expected {wanted!r}, but got {got!r}'


def find_program(name):
    return shutil.which(name) or sys.exit(f'there is no {name}; run: tests/setup all')


class Browser:
    def __init__(self, directory):
        options = webdriver.ChromeOptions()
        options.binary_location = find_program('chromium')
        for flag in FLAGS + ['--no-sandbox'] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.add_argument(f'--user-data-dir={directory}/profile')
        options.set_capability('goog:loggingPrefs', {'browser': 'ALL', 'performance': 'ALL'})
        self.driver = webdriver.Chrome(service=Service(find_program('chromedriver')),
                                       options=options)
        self.driver.set_script_timeout(PATIENCE)
        self.path = pathlib.Path(directory, 'page.html')

    def open(self, page):
        self.path.write_bytes(page)
        self.resize(1200, 700)
        self.driver.get(self.path.as_uri())

    def resize(self, width, height):
        self.driver.execute_cdp_cmd('Emulation.setDeviceMetricsOverride', {
            'width': width, 'height': height, 'deviceScaleFactor': 1, 'mobile': False})

    def prefer(self, scheme):
        self.driver.execute_cdp_cmd('Emulation.setEmulatedMedia', {
            'features': [{'name': 'prefers-color-scheme', 'value': scheme}]})

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element('css selector', selector)

    def texts(self, selector):
        return self.run('return [...document.querySelectorAll(arguments[0])]'
                        '.filter(e => e.checkVisibility()).map(e => e.textContent)', selector)

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def point_at(self, element):
        webdriver.ActionChains(self.driver, duration=0).move_to_element(element).perform()

    def until(self, condition):
        WebDriverWait(self.driver, PATIENCE, 0.05).until(lambda _: condition())

    def console(self):
        return [entry['message'] for entry in self.driver.get_log('browser')]

    def requests(self):
        """Those of our page, but for itself and for what it holds."""
        messages = [json.loads(entry['message'])['message']
                    for entry in self.driver.get_log('performance')]
        urls = [message['params']['request']['url'] for message in messages
                if message['method'] == 'Network.requestWillBeSent'
                and message['params']['documentURL'].startswith('file:')]
        assert self.path.as_uri() in urls, 'the log of requests is not working'
        return [url for url in urls
                if url != self.path.as_uri() and not url.startswith(('blob:', 'data:'))]


def run_tests(names):
    """Runs the test_* functions whose names contain the argument. None may log or fetch."""
    tests = {name[len('test_'):]: test for name, test in names.items()
             if name.startswith('test_') and sys.argv[1] in name}
    failed = False
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        browser = Browser(directory)
        try:
            for name, test in tests.items():
                try:
                    browser.console()
                    test(browser)
                    expect(browser.console(), [])
                    expect(browser.requests(), [])
                    print(f'ok - {name}', flush=True)
                except Exception:
                    failed = True
                    print(f'not ok - {name}')
                    for line in traceback.format_exc().splitlines() + browser.console():
                        print(f'# {line}')
        finally:
            browser.driver.quit()
    sys.exit(failed)
