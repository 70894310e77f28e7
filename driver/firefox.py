"""Firefox through Selenium, since Playwright drives only a build of its own."""

import os
import shutil

from selenium import webdriver

_NO_BACKGROUND_NETWORKING = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.safebrowsing.downloads.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "media.gmp-manager.updateEnabled": False,
}


def launch_firefox(downloads):
    """Firefox from the PATH, with geckodriver from $GECKODRIVER or the PATH. None without them."""
    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    geckodriver = shutil.which(os.environ.get("GECKODRIVER", "geckodriver"))
    if not (binary and geckodriver):
        return None
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("-headless")
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    for name, value in (_NO_BACKGROUND_NETWORKING | saving).items():
        options.set_preference(name, value)
    # Given the driver's path, Selenium downloads nothing.
    return webdriver.Firefox(options, webdriver.FirefoxService(geckodriver))
